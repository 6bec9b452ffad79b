# What pinbot at cb36e8c wrote. Made by tests/released/record.py; do not edit.
fingerprints:
  default_context: dd01d26f882530046fd85efc559b9d1915296ca190694a0962241a6c36174bb9
  named_context: c57f2cb4faf7f0e1a5c637b831562d7479a1561c30391726dbbffdcceafe23b1
  whole_file: afd9ebcf282e61afdffe1095612108b8631a3d442c38fd46d65781477e714894
  queried_file: becb61e9ef7f329e5a59882173fd24c63ebc171f1a659b4fbba845b7d722f1d2
  triggers_of_base: 26e4b3d23eebd28c48dd830ddb62925e07f3798c1ee2681d0193d54f0e4017b5
  later_keys: e58383446757353f663ba0b6e9528a2ce9affbbd0dda954898f4b7651fba7189
registry:
  tags:
    acme/base:
      '1': sha256:6c50952b0b1463882d80194d216c2a3c7f3471df684316b15de71a42ab8b020e
    acme/tools:
      latest: sha256:52df75b6856b84b1f927ea8294e773aa3cea597d641669f60accbc1def2b5d81
      triggers: sha256:f41944975de951a342526b4cb9969d33a40eb56c69b0f330dcb2aa7a1f62c997
    acme/vendor:
      20260101-060000-9d732d0fa: sha256:0b4688b24f9453b3f9e0c6ceb452a437d749f65358c60cd36466e973cc56c3c7
  content:
    sha256:8ce9951cdd795709e55b6f9d618de10faad03aec6fdc1034318bc8df438f2f4b: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:8ab353133c4868925d0e5ef3066ebcca8d2e437f4f964690d131010308e2d591"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:3d8ce182522089e23a8d05d239ee01899010027a19a7999493dcb8db6bd85173: !!binary |
      H4sIAAAAAAAEA+3QQQqDMBAF0BylN2hEzX1ScWcR1N6/adGN4FJx8f5mIAOZz1vGcQgnJ5akpgm/
      WbKfMVbV9rbuU6rb8Ign9/p//5mXPJXzV9y64Y3cvfvnK8/9DbupRIAAAQIECBAgQIAAAQIECBAg
      QIAAAQIECBAgQIAAAQIECBAgQIAAAQLHAl8fqwHOACgAAA==
    sha256:80cbebea5b4bba45c628d9e6f95e8bfaf7fe72347131f62ab3f176e2ef1c07f4: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:8ce9951cdd795709e55b6f9d618de10faad03aec6fdc1034318bc8df438f2f4b",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:3d8ce182522089e23a8d05d239ee01899010027a19a7999493dcb8db6bd85173",
               "size": 148
            }
         ]
      }
    sha256:0360e1eaecfbc57c22e056f5e03c7c9de97193e55abb9b7ba74cef691743056d: '{"os": "linux", "architecture": "arm64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:8ab353133c4868925d0e5ef3066ebcca8d2e437f4f964690d131010308e2d591"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:1a0cbb620eca21efd1c02f16505b0d0736cdb42015f2b759b7e8c590e1f26cd3: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:0360e1eaecfbc57c22e056f5e03c7c9de97193e55abb9b7ba74cef691743056d",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:3d8ce182522089e23a8d05d239ee01899010027a19a7999493dcb8db6bd85173",
               "size": 148
            }
         ]
      }
    sha256:6c50952b0b1463882d80194d216c2a3c7f3471df684316b15de71a42ab8b020e: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.list.v2+json",
         "manifests": [
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:80cbebea5b4bba45c628d9e6f95e8bfaf7fe72347131f62ab3f176e2ef1c07f4",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "amd64"
               }
            },
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:1a0cbb620eca21efd1c02f16505b0d0736cdb42015f2b759b7e8c590e1f26cd3",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "arm64"
               }
            }
         ]
      }
    sha256:b73ced547684a4e43586274a4289c55494c87a2a4896e3eca0422a224935aa68: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:c9d22658a9f6f6c96291a6ff33ede6d2128a2f0bf977c4503ce4697557aeb43c"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:e985a8013fc03f42517339afdba792d3beb76a9ddb603cbc3c4b57bc30e987a1: !!binary |
      H4sIAAAAAAAEA+3SQQqDMBAF0BylN2i0kvuIdKcIGu9vlHYjuFRcvL8ZSCDzeSSPYx8uTixJTRO2
      WXKcMVb1/+x3n9InhVe8uNf+/DLndirr79j1wB1tN3zfuXyC+YHlVCJAgAABAgQIECBAgAABAgQI
      ECBAgAABAgQIECBAgAABAgQIECBAgACBU4EVglZp9QAoAAA=
    sha256:02634c75583dfb094aec771ceb1de1a435b9d4f85ab5a3864128914dfafe4215: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:b73ced547684a4e43586274a4289c55494c87a2a4896e3eca0422a224935aa68",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:e985a8013fc03f42517339afdba792d3beb76a9ddb603cbc3c4b57bc30e987a1",
               "size": 149
            }
         ]
      }
    sha256:25a7f83fb2ea7dfa5319cc97a370a4e5e71cee64152e3962ef9565628e581927: '{"os": "linux", "architecture": "arm64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:c9d22658a9f6f6c96291a6ff33ede6d2128a2f0bf977c4503ce4697557aeb43c"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:b5547d8018f50f8cc21205d2235dad518934a53d4698e7f88fe5467e24d92c97: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:25a7f83fb2ea7dfa5319cc97a370a4e5e71cee64152e3962ef9565628e581927",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:e985a8013fc03f42517339afdba792d3beb76a9ddb603cbc3c4b57bc30e987a1",
               "size": 149
            }
         ]
      }
    sha256:52df75b6856b84b1f927ea8294e773aa3cea597d641669f60accbc1def2b5d81: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.list.v2+json",
         "manifests": [
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:02634c75583dfb094aec771ceb1de1a435b9d4f85ab5a3864128914dfafe4215",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "amd64"
               }
            },
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:b5547d8018f50f8cc21205d2235dad518934a53d4698e7f88fe5467e24d92c97",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "arm64"
               }
            }
         ]
      }
    sha256:a751d6e741b0326abf8ee1c380f64eb421624b3f9f30ce21dca886ff4ad7fa21: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"OnBuild":["COPY a.txt /"]},"created":"2026-01-01T00:00:00Z","history":[{"created":"2026-01-01T00:00:00Z"}],"os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:c9d22658a9f6f6c96291a6ff33ede6d2128a2f0bf977c4503ce4697557aeb43c"]}}'
    sha256:f41944975de951a342526b4cb9969d33a40eb56c69b0f330dcb2aa7a1f62c997: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 345,
            "digest": "sha256:a751d6e741b0326abf8ee1c380f64eb421624b3f9f30ce21dca886ff4ad7fa21"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 149,
               "digest": "sha256:e985a8013fc03f42517339afdba792d3beb76a9ddb603cbc3c4b57bc30e987a1"
            }
         ]
      }
    sha256:41affe2decc49ea9ccdab5afb1724e67215af9af191a79802bbaf999024bc7a7: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:fc8e9ec9215bdc8b07e23f2b3a6b057095f7e17de05020da03890694af0e8c76"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:6768b7d2fdbfb8f5f05dc8185b836962d7b9eff6aea54ed51aefed0ac9379fc6: !!binary |
      H4sIAAAAAAAEA+3QQQqDMBAF0BylN2iKkp5HqjtrwNqev7HUjeBScfH+ZiADmc+bcu7Dzoklqa7D
      PEvWM8Zbtbz99ylV93CJO/f6ff9+Tc1Yzh9x64Q3msezu366oc3jCdupRIAAAQIECBAgQIAAAQIE
      CBAgQIAAAQIECBAgQIAAAQIECBAgQIAAAQJbAl/2WLj+ACgAAA==
    sha256:b3114ceb37c23c317f746a5871523baee6e811974d98c30bc4ec0b6c8773563d: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:41affe2decc49ea9ccdab5afb1724e67215af9af191a79802bbaf999024bc7a7",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:6768b7d2fdbfb8f5f05dc8185b836962d7b9eff6aea54ed51aefed0ac9379fc6",
               "size": 151
            }
         ]
      }
    sha256:15b2bec0043d80ea82c63254006b5cee8f868e5f3740064fb77c00b55bbe5f02: '{"os": "linux", "architecture": "arm64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:fc8e9ec9215bdc8b07e23f2b3a6b057095f7e17de05020da03890694af0e8c76"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:fb1300d38ef3408ac605e1a38283e24589311006918ac8945b3b24cbaf5e34ef: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:15b2bec0043d80ea82c63254006b5cee8f868e5f3740064fb77c00b55bbe5f02",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:6768b7d2fdbfb8f5f05dc8185b836962d7b9eff6aea54ed51aefed0ac9379fc6",
               "size": 151
            }
         ]
      }
    sha256:0b4688b24f9453b3f9e0c6ceb452a437d749f65358c60cd36466e973cc56c3c7: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.list.v2+json",
         "manifests": [
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:b3114ceb37c23c317f746a5871523baee6e811974d98c30bc4ec0b6c8773563d",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "amd64"
               }
            },
            {
               "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
               "digest": "sha256:fb1300d38ef3408ac605e1a38283e24589311006918ac8945b3b24cbaf5e34ef",
               "size": 523,
               "platform": {
                  "os": "linux",
                  "architecture": "arm64"
               }
            }
         ]
      }
