# What pinbot at 29c9a11 wrote. Made by tests/released/record.py; do not edit.
fingerprints:
  platforms_of_pin: 50eecc496cfeeaff5e445169c4e7a4cea0a87d88562ccdc158774f9de5f44f0a
  default_context: dd01d26f882530046fd85efc559b9d1915296ca190694a0962241a6c36174bb9
  scratch: 0c9c63aff1c6b2d62f3acf54a3b3755d3f8f635606268285a7718ff6201ed2ce
  no_files: af930bc28cb3225be33daf229ec34210bfaa2cd9764ea90df9e62a7465c4587c
  base_by_digest: 0d9ad0fdbf9ccd846d8ade841f5acc758b4622418c84e75c94b152db3b4e0cbc
  base_by_both: 40a1fe291716bc27f60c91aae57a1e310287c8bef2a88666bdd8cee9793d7630
  base_by_default_tag: acf519c8c4e8f29a64e10f3b888d28b511d60dd151200ea69c912e900bac2c4f
  base_from_default: 4b9784587f2a51208ea02014d29f4f744aca0a59303eda3779418d4028790334
  base_from_argument: 3218de209bacb34e4dd9e4e064f79283d482601257c49a940f8dd0976d41f3ff
  folder: 8beaf53ea97a726ad3204f4bfc21a0b6b5868bccc4337365c7bcc04df839f346
  several_sources: 1ecb993fac80a04a1119b43557605fef1e4010abf1367e296e367b2c287e14ec
  everything: b8f510f1e106e1726969e8dd45b41ee8466aa6e8cf77447f616acdc4001f780e
  globs: bdf656b94d7531545fc92b7f999341f53cadf5810d75719ce4467e2960edb2bb
  json_form: 84af2094108145c140d60637b25aa8facf31fb77c5cdccb3ba82e9168f9a0f5e
  copy_flags: f224395d3440423ce79373293a5f197ef1ee4831645df20fb8672997b96ae6c4
  add: 3f0bf294e70d67c22bad4bbb8a47d737d5dffae8bdb9ce57128384c2ea713158
  executable: e53b30edbf88e1422ad1d25f542d5686dff001ddee38a31d1cb83a0090c84395
  symlinks: 4510ba220a44c7af2e3d921bf8fd076cf481590fea4dfa4838a1881b90d4bb5f
  through_symlink: 8d9f74f33971946f346b0fa95aeb30b6246df2dd20b52838f6d4c33cc39f5a6d
  binary_and_empty: e733b6fe4322b87a0646b986f42c374ac5a36daa4927a004613bc8d5c912ab2b
  submodule: c56a97ce671e15f55519dbe1753678b8765223fb20ffb27e93c7a55056471e5d
  source_from_argument: a354d2259bc1b549474001a838d8da18899fc8b97c1e9c4e58738380c7499326
  source_from_env: 13edf1ac29d0cd089cf523cbea2db9d69af68432ecbd711ee59c943307564f3a
  stages: 4e917bc24efa0b1af6a8432c3598e3093334120d8c233b902069b96d57c7457e
  target: aea4c5956686ffe2ae8e3dd5a13725b236dcb82d4f2caa5e2a25364734efa4a1
  unused_stage: eca9681bb8b47f01e2cbae98529d2f991b9122adab13041bd6c73fab188132ba
  stage_on_stage: 0fbe5ce5c2dc0c8c2c828d99b359b682991556931a2715f9d6037fdc687940d6
  copy_from_image: 72e899913f8bb45373cabec2aba46d291b4247aacb17e93135e8d4ed8cfdaf05
  heredocs: 05510e552ec4b2c0436c6bf94bf36c8ec064ba8e4d9b66b6e9639fd1df73c8c0
  bind_mount: b763933259ddfcefdb4f285f5f520dfe5806e74b46b3fc822ffb1454dbb37248
  whole_mount: bdd4ee8e64b60b55a887294ec5e16dcf22ed371802c488b139584c9fba026458
  image_mount: 50581e624844d4d29fb3043e54d0781813aa8e5fe8a34e938e6cfb3cfe21d259
  cache_and_secret: 4b9536b04b25cb8b86f00bada289c047f39f90df4dc59f6f12391c2a60e3bc14
  continued_lines: 5b2d4bc842cf10b93436ae02a0e809a22cac61c93f6dbc1b749af99587796b73
  escape_directive: 3151e3be3e5ced05a1b768860d32845d6ee84c326fbd1c29ca7d8b43b3acf462
  crlf: b9d3723a8aebda35993e02b4b5aea8fed15f821f666cc5ce89dbe13a82495de1
  byte_order_mark: 1541fdd23ae61812cba4f72bdf4dacbb686e85a0c90e95bbb983b63857566d65
  arguments: 7ec715025a138ce1e5863cecd65def914cef476132bcfb4a8da6ee4e71c4e399
  template: 4d6aaab2ddc4d3813cd94c60a3594cde9ed1b75530c62b6bffe6d35a61e93e68
  build_flags: 27be49b46b92a755056caa588357382451f437f6caee6b0f9a7de0d90c208c89
  platforms: 6898fbff4ef7b147b8e933e8a4e14f30da8e5c9240e2aa6647b7c3658f87b11a
  platforms_reversed: 42dd37633cecd1996891e22c4ac8553996509a5ac8598c42a668f2513740ce1e
  platform_arguments: 4e00d5df1df46155e715cd17e1d7da1c8f255b1d8a4749b569ecd6785eef9e6a
  target_architecture: d46c6cadd26b27135af6b0dcd34358e5c8e23fa40d8f618f14ec57c532856565
  cross_build: 560141446bd76691a5cc267d100ad227b8cd606718f99c1851513bc23e993292
  gpu_cu124: f5a7c1d71517460754cd8cfb676a58943e3eed1b5f2208d8bc6fca8c545304a6
  gpu_cu130: 945a6c48708ba88be25dfbffdaaf3afc32409d9a05a05f3850ba3d08ef0f2cc2
  py3.10: c904aa586fe30e2a604a7d810070ce31f40a6b5bceccc61a65077a8f38e75771
  py3.12: 244e2b1f7f2024e55a112efb72c6f568a1f9e8003cdf9607813f33f9281e69a4
  gates_and_tag: 79cc1eb69c13f023a5266f6d616200c2791909d71eaf5efd26b255d4f2040b37
  root_context: 35f333a5bb8b1d3ba5093b32686ab4c582ab0b22612cab6aa3bf20204b5f025c
  dockerignore: 5ccc632270ea4b2e84acb78e3a8db672e25191f0661fe602843bc256474e9bca
  own_dockerignore: 97a61232780ed502102c3dabc5cd4fbddf734a975bf8a110c935b003496f4556
  copies_of_pins: 461fad08ff9e540abff1475e0d6850b73eb257319926925c2b28138a519da655
  the_ini_itself: 4e674a44de5aa772e1cd0c7b3477ddfc6428f78725e223f2308e465b97c5850a
  from_a_copy: 0a4abd80d381546d8626ed7099e9985ca136f89dd239d1a49ce072ce367164a1
  child: 00690d17a2b2da8236b22acb144eb4a1b05d6a99dcb48203d673d6c344cf6563
registry:
  tags:
    acme/base:
      '1': sha256:6c50952b0b1463882d80194d216c2a3c7f3471df684316b15de71a42ab8b020e
    acme/tools:
      latest: sha256:52df75b6856b84b1f927ea8294e773aa3cea597d641669f60accbc1def2b5d81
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
