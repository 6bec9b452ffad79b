# What pinbot at cb36e8c wrote. Made by tests/released/record.py; do not edit.
plan: |
  {
    "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c",
    "branch_commit": "",
    "tree": "c85d7e2b1ccd3806376693277e67219e1a1e4d13",
    "stamp": "20261231-010124-8a5f44c92",
    "images": [
      {
        "name": "ci_data",
        "action": "build",
        "reasons": [
          "it has no pin yet"
        ],
        "help": "",
        "pin": "",
        "pinned_digest": "",
        "proposed": "",
        "platforms": [
          "linux/amd64"
        ],
        "source": "",
        "tag": "",
        "args": {
          "linux/amd64": {}
        },
        "bases": {},
        "parents": {},
        "settings": {
          "platforms": "linux/amd64",
          "context": "images/ci_data"
        },
        "files_hash": "c2f6013e2805b0134d057e200465227180d04b84b673921ac99d29f213d6acc6",
        "fingerprint": "d44bd8543ba7e7bf1d2bf42316ca25ef867e8efc24eff32c77e7e1421952476a",
        "to_build": [],
        "no_cache": false,
        "not_before": 0,
        "uncommitted": [],
        "commit": ""
      },
      {
        "name": "ci_new",
        "action": "build",
        "reasons": [
          "it has no pin yet"
        ],
        "help": "",
        "pin": "",
        "pinned_digest": "",
        "proposed": "",
        "platforms": [
          "linux/amd64"
        ],
        "source": "",
        "tag": "",
        "args": {
          "linux/amd64": {}
        },
        "bases": {},
        "parents": {},
        "settings": {
          "platforms": "linux/amd64",
          "context": "images/ci_new"
        },
        "files_hash": "33c25bcb9f30ae3834e1ec3feaa8807b2f401b247b1e5c3170c52ac5c5ffcbef",
        "fingerprint": "8e252c8512e1e4c78781c1ea7283697f1e64a8a6d455094a246d4ae57e673e12",
        "to_build": [
          "linux/amd64"
        ],
        "no_cache": false,
        "not_before": 0,
        "uncommitted": [],
        "commit": ""
      }
    ],
    "base": "main",
    "branch": "",
    "here": false,
    "upgrades": null,
    "version": 1,
    "changed": true
  }
diff:
  from: 127.0.0.1:29011/acme/ci-cpu:20261231-010058-4df3fb922@sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054
  to: 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
  platforms:
    linux/amd64:
      sizes:
        image: 1095223
        new: 182
        pinned: 1095223
      changes:
      - source: apk
        name: libcpu
        old: '1.0'
        new: '2.0'
        notable: true
before rollback: deaf64a109b47aef5068da5e6a1582700ac93bcc
pulls:
- number: 1
  title: Bump ci_cpu, ci_gpu and ci_lint
  body: |-
    **6 checks passed.** 2 tests passed, and none newly fails.

    - **Warning** in `ci_cpu`, `ci_gpu`: check `unit`: metric seconds has no pinned image to be compared with
    - **Warning** in `ci_lint`: it has no working /bin/sh, so its packages are unknown
    - **Measured** in `ci_cpu`, `ci_gpu`: `unit` seconds 3 (limit \<= 2x)

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_cpu` | `20261231-010058-4df3fb922` | it has no pin yet | 1.1 MB | 1.1 MB |
    | `ci_gpu` | `20261231-010058-4df3fb922` | it has no pin yet | 1.1 MB | 1.1 MB |
    | `ci_lint` | `20261231-010058-4df3fb922` | it has no pin yet | 181 B | 181 B |

    ### ci\_cpu

    none → `127.0.0.1:29011/acme/ci-cpu:20261231-010058-4df3fb922@sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (limit \<= 2x) |

    ### ci\_gpu

    none → `127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (limit \<= 2x) |

    ### ci\_lint

    none → `127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | built-in gates | linux/arm64 | passed (emulated) |

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_cpu":"e2d3add12b430a5e","ci_gpu":"bb963194104e35e4","ci_lint":"91dadca12b200e47"},"state":"0951e0255739f367","unfinished":false,"ini":"","title":"Bump ci_cpu, ci_gpu and ci_lint","lines":"3538b8387e685007a4962e7e4f33274025557d7a1c14b395b8ec507db2f5be01daceb395b8ec507db2f5d97d1abbb395b8ec507d5616cb3f3fd3","automerge":"","armed":false} -->
  head: pinbot/bump
  base: main
  head_sha: a8f766cb23a91e69f062661b02b5769ff867a89a
  base_sha: 4df3fb922f8b6b8bade4a8861f772f75093b9e23
  html_url: http://127.0.0.1:44241/acme/widgets/pull/1
  state: closed
  merge_commit_sha: 789339a6121c23b29ce28e7aafd16f0bb4d33b3e
  auto_merge: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798678863.34442
  closed_at: 1798678863.4227273
- number: 2
  title: Bump ci_cpu and ci_lint
  body: |-
    **4 checks passed.** 1 test passed, and none newly fails.

    - **New major versions** in `ci_cpu`: `libcpu` 1.0 → 2.0
    - **Warning** in `ci_lint`: it has no working /bin/sh, so its packages are unknown
    - **Measured** in `ci_cpu`: `unit` seconds 3 (pinned 3, limit \<= 2x)

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_cpu` | `20261231-010104-af9a522f9` | images/ci\_cpu/installed changed | 1.1 MB (+0 B) | 182 B |
    | `ci_lint` | `20261231-010104-af9a522f9` | images/ci\_lint/installed changed | 184 B (+3 B) | 184 B |

    ### ci\_cpu

    `20261231-010058-4df3fb922` → `127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (pinned 3, limit \<= 2x) |

    <details><summary>1 package changed on linux/amd64</summary>

    | Package | Source | Old | New |
    | --- | --- | --- | --- |
    | `libcpu` | apk | `1.0` | `2.0` |

    </details>

    ### ci\_lint

    `20261231-010058-4df3fb922` → `127.0.0.1:29011/acme/ci-lint:20261231-010104-af9a522f9@sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | built-in gates | linux/arm64 | passed (emulated) |

    Packages on linux/amd64 were not compared, as none was found in this image.

    Packages on linux/arm64 were not compared, as none was found in this image.

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_cpu":"28028999f38f4753","ci_lint":"580a9b8f75070409"},"state":"fe5e4390030883cd","unfinished":false,"ini":"","title":"Bump ci_cpu and ci_lint","lines":"ef0081107e6813fca4962e7e42f53cb97d7a5cf5b395b8ec507d071fa5aec6d0f1a3ff8988acd97d3a97b395b8ec507d5616ef18afe6cb3f3fd3","automerge":"","armed":false} -->
  head: pinbot/bump
  base: main
  head_sha: 682a865399a0cea195fd54a2c46d3053a98a622e
  base_sha: af9a522f973cc0f43fdeff1f976a1c3fc1a83528
  html_url: http://127.0.0.1:44241/acme/widgets/pull/2
  state: closed
  merge_commit_sha: deaf64a109b47aef5068da5e6a1582700ac93bcc
  auto_merge: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798678868.9599018
  closed_at: 1798678869.0772245
- number: 3
  title: Roll back ci_lint to 20261231-010058-4df3fb922
  body: |-
    | Image | From | Back to |
    | --- | --- | --- |
    | `ci_lint` | `20261231-010104-af9a522f9` | `20261231-010058-4df3fb922` |

    These images still exist, and are not validated again. Once this is merged, a bump leaves the pins alone until the images' inputs change.

    <!-- pinbot {"version":1,"keys":{},"state":"510cf7484c729016","unfinished":false,"ini":"","title":"Roll back ci_lint to 20261231-010058-4df3fb922","lines":"f680b8ec8988be74","automerge":"","armed":false} -->
  head: pinbot/rollback-ci_lint
  base: main
  head_sha: ab9b558d1d4322c9a082ea2fd54cf3b5646d07bb
  base_sha: deaf64a109b47aef5068da5e6a1582700ac93bcc
  html_url: http://127.0.0.1:44241/acme/widgets/pull/3
  state: closed
  merge_commit_sha: 75cf5f58f022216c9dc643b341e5cc3514191406
  auto_merge: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798678870.2731354
  closed_at: 1798678870.3408053
- number: 4
  title: Bump ci_docs to 20261231-010111-75cf5f58f
  body: |-
    **1 check passed.**

    - **Warning**: it has no working /bin/sh, so its packages are unknown

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_docs` | `20261231-010111-75cf5f58f` | it has no pin yet | 185 B | 185 B |

    ### ci\_docs

    none → `127.0.0.1:29011/acme/ci-docs:20261231-010111-75cf5f58f@sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_docs":"3c1eaa1e15376c00"},"state":"2ee7f73d8d50379e","unfinished":false,"ini":"","title":"Bump ci_docs to 20261231-010111-75cf5f58f","lines":"7022b437a4962e7ea110ee6d90d5b395b8ec507dcb3f3fd3","automerge":"","armed":false} -->
  head: pinbot/bump
  base: main
  head_sha: c23d523553680a509aa4f1e00662922d51517043
  base_sha: 75cf5f58f022216c9dc643b341e5cc3514191406
  html_url: http://127.0.0.1:44241/acme/widgets/pull/4
  state: closed
  merge_commit_sha: null
  auto_merge: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798678873.345855
  closed_at: 1798678873.406125
- number: 5
  title: Bump ci_gpu to 20261231-010114-8a5f44c92
  body: |-
    **2 checks passed.** 1 test passed, and none newly fails.

    - **New major versions**: `libgpu` 1.0 → 2.0
    - **Measured**: `unit` seconds 3 (pinned 3, limit \<= 2x)

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_gpu` | `20261231-010114-8a5f44c92` | images/ci\_gpu/installed changed | 1.1 MB (+2 B) | 183 B |

    ### ci\_gpu

    `20261231-010058-4df3fb922` → `127.0.0.1:29011/acme/ci-gpu:20261231-010114-8a5f44c92@sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (pinned 3, limit \<= 2x) |

    <details><summary>1 package changed on linux/amd64</summary>

    | Package | Source | Old | New |
    | --- | --- | --- | --- |
    | `libgpu` | apk | `1.0` | `2.0` |

    </details>

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_gpu":"ce9a3ce30095aa9b"},"state":"1a8c305ddc8d34b2","unfinished":false,"ini":"","title":"Bump ci_gpu to 20261231-010114-8a5f44c92","lines":"02563d9c7ebaa4962e7e7815be0102cbb395b8ec507d071fa5aec6d0f1a3fe1088accb3f3fd3","automerge":"","armed":false} -->
  head: pinbot/bump
  base: main
  head_sha: a6e51c74c6f05a41706c815354a4289a00df987e
  base_sha: 8a5f44c92d1dce0043acb884f7a46de2ba0fd67c
  html_url: http://127.0.0.1:44241/acme/widgets/pull/5
  state: open
  merge_commit_sha: null
  auto_merge: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798678878.2960353
  closed_at: null
git: |+
  blob
  mark :1
  data 806
  [pins]
  ci_cpu:
  ci_gpu:
  ci_lint:
  ci_docs:
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  blob
  mark :2
  data 70
  FROM 127.0.0.1:29011/acme/base:1
  COPY installed /lib/apk/db/installed

  blob
  mark :3
  data 16
  P:libcpu
  V:1.0


  blob
  mark :4
  data 50
  FROM scratch
  COPY installed /lib/apk/db/installed

  blob
  mark :5
  data 17
  P:libdata
  V:1.0


  blob
  mark :6
  data 17
  P:libdocs
  V:1.0


  blob
  mark :7
  data 16
  P:libgpu
  V:1.0


  blob
  mark :8
  data 18
  P:liblarge
  V:1.0


  blob
  mark :9
  data 17
  P:liblint
  V:1.0


  blob
  mark :10
  data 16
  P:libnew
  V:1.0


  reset refs/pull/1/head
  commit refs/pull/1/head
  mark :11
  author A maintainer <maintainer@example.com> 1798678857 +0000
  committer A maintainer <maintainer@example.com> 1798678857 +0000
  data 19
  Change the project
  M 100644 :1 ci/docker-images.ini
  M 100644 :2 images/ci_cpu/Dockerfile
  M 100644 :3 images/ci_cpu/installed
  M 100644 :4 images/ci_data/Dockerfile
  M 100644 :5 images/ci_data/installed
  M 100644 :4 images/ci_docs/Dockerfile
  M 100644 :6 images/ci_docs/installed
  M 100644 :2 images/ci_gpu/Dockerfile
  M 100644 :7 images/ci_gpu/installed
  M 100644 :4 images/ci_large/Dockerfile
  M 100644 :8 images/ci_large/installed
  M 100644 :4 images/ci_lint/Dockerfile
  M 100644 :9 images/ci_lint/installed
  M 100644 :4 images/ci_new/Dockerfile
  M 100644 :10 images/ci_new/installed

  blob
  mark :12
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261231-010058-4df3fb922@sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
  ci_docs:
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  commit refs/pull/1/head
  mark :13
  author A maintainer <maintainer@example.com> 1798678863 +0000
  committer A maintainer <maintainer@example.com> 1798678863 +0000
  data 869
  Bump ci_cpu, ci_gpu and ci_lint

  ci_cpu: it has no pin yet
  ci_gpu: it has no pin yet
  ci_lint: it has no pin yet

  Pinbot-Move: ci_cpu - 127.0.0.1:29011/acme/ci-cpu:20261231-010058-4df3fb922@sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054 e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce
  Pinbot-Move: ci_gpu - 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1 bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b
  Pinbot-Move: ci_lint - 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e 91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71
  Pinbot-Base: main 4df3fb922f8b6b8bade4a8861f772f75093b9e23 -
  Pinbot-Tree: a043991cc2a9286ae9f8bd56624667fb97a3f075
  from :11
  M 100644 :12 ci/docker-images.ini

  commit refs/heads/pinbot/rollback-ci_lint
  mark :14
  author GitHub <noreply@github.invalid> 1798678863 +0000
  committer GitHub <noreply@github.invalid> 1798678863 +0000
  data 37
  Bump ci_cpu, ci_gpu and ci_lint (#1)
  from :11
  M 100644 :12 ci/docker-images.ini

  blob
  mark :15
  data 16
  P:libcpu
  V:2.0


  blob
  mark :16
  data 17
  P:liblint
  V:2.0


  commit refs/heads/pinbot/rollback-ci_lint
  mark :17
  author A maintainer <maintainer@example.com> 1798678863 +0000
  committer A maintainer <maintainer@example.com> 1798678863 +0000
  data 26
  Update ci_cpu and ci_lint
  from :14
  M 100644 :15 images/ci_cpu/installed
  M 100644 :16 images/ci_lint/installed

  blob
  mark :18
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261231-010104-af9a522f9@sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796
  ci_docs:
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  commit refs/pull/2/head
  mark :19
  author A maintainer <maintainer@example.com> 1798678868 +0000
  committer A maintainer <maintainer@example.com> 1798678868 +0000
  data 900
  Bump ci_cpu and ci_lint

  ci_cpu: images/ci_cpu/installed changed
  ci_lint: images/ci_lint/installed changed

  Pinbot-Move: ci_cpu 127.0.0.1:29011/acme/ci-cpu:20261231-010058-4df3fb922@sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e 28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c
  Pinbot-Move: ci_lint 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e 127.0.0.1:29011/acme/ci-lint:20261231-010104-af9a522f9@sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796 580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97
  Pinbot-Base: main af9a522f973cc0f43fdeff1f976a1c3fc1a83528 -
  Pinbot-Tree: 363cf170a25f54fe49c97f2413c5c7fcd31ebbe9
  from :17
  M 100644 :18 ci/docker-images.ini

  commit refs/heads/pinbot/rollback-ci_lint
  mark :20
  author GitHub <noreply@github.invalid> 1798678869 +0000
  committer GitHub <noreply@github.invalid> 1798678869 +0000
  data 69
  Merge pull request #2 from acme/pinbot/bump

  Bump ci_cpu and ci_lint
  from :17
  merge :19
  M 100644 :18 ci/docker-images.ini

  blob
  mark :21
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
  ci_docs:
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  commit refs/heads/pinbot/rollback-ci_lint
  mark :22
  author A maintainer <maintainer@example.com> 1798678870 +0000
  committer A maintainer <maintainer@example.com> 1798678870 +0000
  data 465
  Roll back ci_lint to 20261231-010058-4df3fb922

  Pinbot-Rollback: ci_lint
  Pinbot-Move: ci_lint 127.0.0.1:29011/acme/ci-lint:20261231-010104-af9a522f9@sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e -
  Pinbot-Base: main deaf64a109b47aef5068da5e6a1582700ac93bcc -
  Pinbot-Tree: 1595f81962814029d1470fa8f1faafd97fc91767
  from :20
  M 100644 :21 ci/docker-images.ini

  commit refs/heads/main
  mark :23
  author GitHub <noreply@github.invalid> 1798678870 +0000
  committer GitHub <noreply@github.invalid> 1798678870 +0000
  data 104
  Merge pull request #3 from acme/pinbot/rollback-ci_lint

  Roll back ci_lint to 20261231-010058-4df3fb922
  from :20
  merge :22
  M 100644 :21 ci/docker-images.ini

  blob
  mark :24
  data 1312
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
  ci_docs: 127.0.0.1:29011/acme/ci-docs:20261231-010111-75cf5f58f@sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  commit refs/pull/4/head
  mark :25
  author A maintainer <maintainer@example.com> 1798678873 +0000
  committer A maintainer <maintainer@example.com> 1798678873 +0000
  data 401
  Bump ci_docs to 20261231-010111-75cf5f58f

  ci_docs: it has no pin yet

  Pinbot-Move: ci_docs - 127.0.0.1:29011/acme/ci-docs:20261231-010111-75cf5f58f@sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc 3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7
  Pinbot-Base: main 75cf5f58f022216c9dc643b341e5cc3514191406 -
  Pinbot-Tree: be348f4161150cec716ff5153e2e15af90f804f5
  from :23
  M 100644 :24 ci/docker-images.ini

  blob
  mark :26
  data 16
  P:libgpu
  V:2.0


  commit refs/heads/main
  mark :27
  author A maintainer <maintainer@example.com> 1798678873 +0000
  committer A maintainer <maintainer@example.com> 1798678873 +0000
  data 14
  Update ci_gpu
  from :23
  M 100644 :26 images/ci_gpu/installed

  blob
  mark :28
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261231-010104-af9a522f9@sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261231-010114-8a5f44c92@sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261231-010058-4df3fb922@sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
  ci_docs:
  ci_data:
  ci_large:
  ci_new:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}


  [image ci_cpu]
  dockerfile: images/ci_cpu/Dockerfile
  checks: unit

  [image ci_gpu]
  dockerfile: images/ci_gpu/Dockerfile
  checks: unit

  [image ci_lint]
  dockerfile: images/ci_lint/Dockerfile
  platforms: linux/amd64, linux/arm64

  [image ci_docs]
  dockerfile: images/ci_docs/Dockerfile


  [image ci_data]
  dockerfile: images/ci_data/Dockerfile


  [image ci_large]
  dockerfile: images/ci_large/Dockerfile
  max_size: 0.00001MB

  [image ci_new]
  dockerfile: images/ci_new/Dockerfile


  [check unit]
  run: echo took 3; echo '<testsuite><testcase name="good"/></testsuite>' >"$PINBOT_OUT/unit.xml"
  results: junit
  metric.seconds: took (\S+)
  limit.seconds: <= 2x


  commit refs/heads/pinbot/bump
  mark :29
  author A maintainer <maintainer@example.com> 1798678878 +0000
  committer A maintainer <maintainer@example.com> 1798678878 +0000
  data 535
  Bump ci_gpu to 20261231-010114-8a5f44c92

  ci_gpu: images/ci_gpu/installed changed

  Pinbot-Move: ci_gpu 127.0.0.1:29011/acme/ci-gpu:20261231-010058-4df3fb922@sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1 127.0.0.1:29011/acme/ci-gpu:20261231-010114-8a5f44c92@sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873
  Pinbot-Base: main 8a5f44c92d1dce0043acb884f7a46de2ba0fd67c -
  Pinbot-Tree: ad4c7f0d05b5d695fcaf0a9d1f82594bf1a4b4f2
  from :27
  M 100644 :28 ci/docker-images.ini

  reset refs/pull/5/head
  from :29

  reset refs/pull/3/head
  from :22

registry:
  tags:
    acme/base:
      '1': sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462
    acme/staging/ci_cpu:
      20261231-010058-4df3fb922: sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054
      20261231-010104-af9a522f9: sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
      cache-b09ba05836fa-linux-amd64: sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c
      evidence-77a360da2b00e6ed70181de69054030513d861a6-514ad9d5fdc708f88bffb817d44cc04c10578d41: sha256:609c0bdf8370b984d8acc360a64621dac9c47cad0e859dd20fe2048113a14e69
      evidence-77a360da2b00e6ed70181de69054030513d861a6-926946392f6e2b0c9afdfe52e36b4858ba3e0a13: sha256:834ffc081ca3be369e9f807f210af7eb399d7bf1b7e52b7c6c84645e65ac81b3
      evidence-cf21fc82fa9172b0a44910e7582be75275273e99-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:feecb91b3f0c8b550c9823eabc36a2f6e0b0853b090cd4beccdfb6b03fcd45c3
      evidence-cf21fc82fa9172b0a44910e7582be75275273e99-942da781dba52f163844cded15da7aa3390ad211: sha256:815b8035aca069f998154dd1f3bd0269548db20b868077164032e5ded4d63c81
      fp-28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c-linux-amd64: sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c
      fp-e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce-linux-amd64: sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb
      inputs-b7096a52b89b5ee02fa6c93d244651f8507e70a2faa44ce79e1c6d416a5da8b3-linux-amd64: sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c
      inputs-b8a08ee85356ef305502e31aadc2e3ea3be2a80d9be9f90ba5aa19cc437c3071-linux-amd64: sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb
    acme/staging/ci_gpu:
      20261231-010058-4df3fb922: sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
      20261231-010114-8a5f44c92: sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f
      cache-ccefc90ab766-linux-amd64: sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555
      evidence-ccfb13ead55ef5bf339eaf266add8c6fbe538c9b-2cca8b024a4734725d0b35fa4d4342c7f706892a: sha256:646ac850cd3a2e00224d8b70c8ca03b1074da7c57891bd8fbe04dba59645a128
      evidence-ccfb13ead55ef5bf339eaf266add8c6fbe538c9b-477206b24d3e57da956965301790d0eaedb3b4a8: sha256:6922e8fdfc84c2de54d7b68cc215acab588558770893789a78d2c61b8fb32b69
      evidence-fe959fcdc844fe36e151f926064ff6f7ab27f299-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:3e24e8b2e612491e94ce492f377d5081e9188f015dfd26ad78bb84ffe8b8e1df
      evidence-fe959fcdc844fe36e151f926064ff6f7ab27f299-a2b5edcf8fad7b836205784c0422faf14906b669: sha256:9e5ad2f9d4cbff9113dca96edad4ef58e22326194efc47401c560654131b8471
      fp-bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b-linux-amd64: sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238
      fp-ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873-linux-amd64: sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555
      inputs-33c7f0c13ec65a1adb1b32abddc0512a5f11a3e71fab2ddb57461ec5eb15f443-linux-amd64: sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555
      inputs-bc7cc164247a554bcfc76594ca33859ceb0e97cea5d412e6763f94e99c0070f5-linux-amd64: sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238
    acme/staging/ci_lint:
      20261231-010058-4df3fb922: sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
      20261231-010104-af9a522f9: sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796
      cache-a6b8e820624d-linux-amd64: sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5
      cache-a6b8e820624d-linux-arm64: sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff
      evidence-1beab14a045eccbc7c38c8c52c7e82696dde81c9-1e28a170600b2fdfeea8b8858c7a5ab884fb8e0c: sha256:1047f5006b54e7fda69adb8bab5648d168b14797951b576132c281d23e85d33c
      evidence-385c58ee3b8a12fcf3844ab7305f9642ef8f79b9-272bc6e8a91bab068e5c47f786d4dd13ac297ca5: sha256:585fb38c8631ee9d550162b2b8c661136b87a337b25c1703b12cb8e057a99015
      evidence-598a27cb6f2bef94f4cbf7e099967dc570d71d40-e0adab385c7b3214d2fd0e9f29737aaa6566e213: sha256:b1acd8a99a6fd80a784997c7718f5b2e0be85639b0c7ad827aa2ea730c09a29e
      evidence-eac22212be0fe07f7df9ab3f22aa076b9fc46526-2e5ee0e06031004ad8d64963b59130df56be6348: sha256:762525b206e360ead9ff3f80f802ec145330f44a6e6d04134c387bf919907032
      fp-580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97-linux-amd64: sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5
      fp-580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97-linux-arm64: sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff
      fp-91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71-linux-amd64: sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2
      fp-91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71-linux-arm64: sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c
      inputs-6c3364eed74f5c1a5e138c377c346d3a7ff1c957bfd427086edd2cdd920b7328-linux-amd64: sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5
      inputs-6c3364eed74f5c1a5e138c377c346d3a7ff1c957bfd427086edd2cdd920b7328-linux-arm64: sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff
      inputs-be7740d826710ad20c658bad6ef7f970c573cd35e6c2023876dcb5440c767b3a-linux-amd64: sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2
      inputs-be7740d826710ad20c658bad6ef7f970c573cd35e6c2023876dcb5440c767b3a-linux-arm64: sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c
    acme/staging/ci_docs:
      20261231-010111-75cf5f58f: sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc
      cache-7cf2d1b85137-linux-amd64: sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8
      evidence-19b407cbf198345aa524c4ac69144e27feee4df9-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:530333545a03bbdf06a191d505c3be22d860e5b3c1e8951eb52b3e4ef4c70306
      fp-3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7-linux-amd64: sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8
      inputs-e0750e4478c33b5cd46077326df5ae8e0064c33a4fb6ae2670b3bbfae56915d6-linux-amd64: sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8
    acme/staging/ci_data:
      20261231-010119-8a5f44c92: sha256:944444ce7c5b5127c06616e27ca19548c30383c5ee7578be04787e93d879c542
      cache-f5543317018b-linux-amd64: sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81
      evidence-629e8c5c506e994aa8e995b50d453a2c81d97b5e-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:9cc46af9f914da9e16a979deca2f7e2f6ea79f2234a6be7662a1cedd6d1b1543
      fp-d44bd8543ba7e7bf1d2bf42316ca25ef867e8efc24eff32c77e7e1421952476a-linux-amd64: sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81
      inputs-1e767cea9efe9145934c03b150d2391f753dfd06cf6b33c5f0dcf1c3ab0d963a-linux-amd64: sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81
    acme/staging/ci_large:
      20261231-010119-8a5f44c92: sha256:493f5405c08f051206b01a887c23a16e757622fdbddf113b52a3e79afe394e30
      cache-496beff47fe0-linux-amd64: sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e
      evidence-61b65465506dc5c8b8b02c51d44224bb0634e74a-b32562343d75528584ce79a469ddc07a20cbc400: sha256:c203ba2f339c19430c178d717e458108fc3c16a2a7471cb363e5c53db2491d85
      fp-d4aa51633ad6c8030043a39bb3578e8dc4ca13d6562c7fcb18b19409aaa4391a-linux-amd64: sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e
      inputs-33e20fa8af2fe253f5335d1e110ef69995acb92e5031e0345004295a7c32ea74-linux-amd64: sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e
    acme/ci-cpu:
      20261231-010058-4df3fb922: sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054
      20261231-010104-af9a522f9: sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e
      summary-be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054: sha256:d9fa719401be92b5fc75ff8c2a873a936e765a88c39f8401cf23e94d5f34c6db
      summary-ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e: sha256:b79bb5b9cdf18b4088671f668789709051086b674491020abc76bc80182591cd
    acme/ci-gpu:
      20261231-010058-4df3fb922: sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1
      20261231-010114-8a5f44c92: sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f
      summary-34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f: sha256:5db482a23b8d294c5658fc14cb1de3a007a380b0a32d172e456f406cd3c697a3
      summary-ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1: sha256:2c95dcbb2b66e0420840c34747944e25a67cdc531c0bb548b9620515885a0a20
    acme/ci-lint:
      20261231-010058-4df3fb922: sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e
      summary-0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e: sha256:e38dfd0bba3a290ed1defcb397a3adaafd444c3613cc8fa17c25521b1cac3827
      summary-e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796: sha256:e238a5815da687ff6beda3606cfac6ea65a323746fab90883186fde9c3d00be7
    acme/ci-docs:
      20261231-010111-75cf5f58f: sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc
      summary-5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc: sha256:3c392168437cc042e35cf39e512c79ba9bfadd265d0575a512dbfb0c05835ee3
  content:
    sha256:b6b5e9f1f7bd5371fd07b766af4216733d84af8395fee0663e31d21db5e58917: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": ["sh"], "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef: 1095041
    sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:b6b5e9f1f7bd5371fd07b766af4216733d84af8395fee0663e31d21db5e58917",
            "size": 365
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef",
               "size": 1095041
            }
         ]
      }
    sha256:e32140a26f3ce5472f3279ebdafc901b845d2454f8520ae4f4c124389d5a6619: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_cpu/Dockerfile\":\"c489cf1a3630ab10\",\"images/ci_cpu/installed\":\"e828ea134fa8ec3c\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_cpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_gpu ci_lint\"}","dev.pinbot.stamp":"20261231-010058-4df3fb922","org.opencontainers.image.created":"2026-12-31T01:00:58Z","org.opencontainers.image.revision":"4df3fb922f8b6b8bade4a8861f772f75093b9e23","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_cpu","org.opencontainers.image.version":"20261231-010058-4df3fb922"}},"created":"2026-12-31T01:01:00.124413759Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:01:00.124413759Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjhmYThkMzdlOGRlYTljNjBkN2RmMTlkYzUxNDAwMThhM2I5MGRiNzZjNmQzZTA0YzkzYmY0NWI4MjZmMGQ0MTcifSx7ImRpZ2VzdCI6InNoYTI1NjphMzMwM2ZjMGYyY2JhYTI3MWI5MjdiZDM1ZWM1YjA4NzI4YzBkMDEwOTY5YmVhNmYyNzY1ZGFkMThjMjU0MmU2In0seyJsYXllcnMiOlt7ImxheWVyIjoxLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTMxVDAxOjAxOjAwLjEyNDczMDMyMloifV0sImRpZ2VzdCI6InNoYTI1NjpiM2RmNzA0ZWM1ZWJkMTUwYjI5ODNkYzUwZmYxMmJhNzYxMDQ5YThmYTBjY2E4MjdiNDlkZjlmMWM2OTJmMDUwIiwiaW5wdXRzIjpbW3sibGluayI6MH0seyJsaW5rIjoxfV0sW3sibGluayI6M31dXX0seyJkaWdlc3QiOiJzaGEyNTY6YmU1ZDAyNThmNDA1ZjhlMmM5YThjYjBjM2NlZTUxNzA1N2M5MGQwMWRlZjNmMjUzYzc5NjgwMmM4ZGU0OWQ2OCJ9XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:fbc93a54caccdd2ca67163aa243c72d5021f59c453a736108182bd19281043c8"]}}'
    sha256:2866711a5e478815f99b492f1ec3266c37135a05c7149f8467a6e219b8c9f125: !!binary |
      H4sIAAAAAAAA/+zTwQrCMAwG4Jz3FHsC+2dtNthTePK+Og/FIsNt7y9DC6I3sWNKvh5CWyg0P4nB
      G8oMABoRwt1rXRaxWBZbOWFHYICFSkkP5DSPU3clIO0/lT6S6o+IwZtuOJuN5S8NNP818++92VD+
      zKLzv+r8996Eyzh1MZ76dPctS0Nq595a9KhA9Zy/JbCFq6mE5p89/30bgz8Oc3FoeYeiSOdKKaX+
      220AAsfHxAAOAAA=
    sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2175,
            "digest": "sha256:e32140a26f3ce5472f3279ebdafc901b845d2454f8520ae4f4c124389d5a6619"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 1095041,
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 182,
               "digest": "sha256:2866711a5e478815f99b492f1ec3266c37135a05c7149f8467a6e219b8c9f125"
            }
         ]
      }
    sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054: '{"manifests":[{"digest":"sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:79daa130ec78a0ef0e2ab3833b651aeeb315afd77260a383a6e01c3f93bf13d1: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_cpu/Dockerfile\":\"c489cf1a3630ab10\",\"images/ci_cpu/installed\":\"949bd5f7b97fce03\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_cpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_lint\"}","dev.pinbot.stamp":"20261231-010104-af9a522f9","org.opencontainers.image.created":"2026-12-31T01:01:04Z","org.opencontainers.image.revision":"af9a522f973cc0f43fdeff1f976a1c3fc1a83528","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_cpu","org.opencontainers.image.version":"20261231-010104-af9a522f9"}},"created":"2026-12-31T01:01:05.883044541Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:01:05.883044541Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjQ3YTZiNDNlMzVjMzQ2YzU5NWMxMjFlZTZjNjc4OWVkNDkzZDVmMTE3MGZmZDA1M2ZiODg4OGM2YjYyY2VmNmEifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMTowNS44ODMzMDU2NFoifV0sImRpZ2VzdCI6InNoYTI1NjpiM2RmNzA0ZWM1ZWJkMTUwYjI5ODNkYzUwZmYxMmJhNzYxMDQ5YThmYTBjY2E4MjdiNDlkZjlmMWM2OTJmMDUwIiwiaW5wdXRzIjpbW3sibGluayI6Mn1dLFt7ImxpbmsiOjB9XV19XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:3feb7ec724ed3f64be77addbcec1e042316190f5581a43cb63ec8fce0b9ec931"]}}'
    sha256:bb38b7fbb9d6d9cb0326e51cbbf9ed7ab652bd2e0e39e435ac1bf90c9ae99b23: !!binary |
      H4sIAAAAAAAA/+zTQarCMBAG4Fn3FD3Byz9Jpg96ClfuG+siGKTY9v5SNJu6E1OqzJfFkAQCmZ9J
      MRgqDAD+RQgP67osYnEsznqxTGCAHdWSHyhpHqfuRkDevyt/JNcvkWIw3XAxO8tfmkbz3zL/Ppgd
      5c8sOv+bzn8fTLyOU5fSuc93n7I0pPH+pUXPCth1/g5eqIbmXzz/Q5tiOA1zdWztH6oqnyullPpt
      9wEAgI7nGQAOAAA=
    sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2152,
            "digest": "sha256:79daa130ec78a0ef0e2ab3833b651aeeb315afd77260a383a6e01c3f93bf13d1"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 1095041,
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 182,
               "digest": "sha256:bb38b7fbb9d6d9cb0326e51cbbf9ed7ab652bd2e0e39e435ac1bf90c9ae99b23"
            }
         ]
      }
    sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e: '{"manifests":[{"digest":"sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a: '{}'
    sha256:3f2ea1529d6115e72f1786823034a5b73f9df01dc3755847f7a08efee2284f02: '{"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c", "inventory": {"apk": {"libcpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libcpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:609c0bdf8370b984d8acc360a64621dac9c47cad0e859dd20fe2048113a14e69: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:3f2ea1529d6115e72f1786823034a5b73f9df01dc3755847f7a08efee2284f02","mediaType":"application/vnd.pinbot.evidence.v1+json","size":665}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:1a5be36d7c798760c991a726635a27bb65701fe2ae0aef882073d92999e3249d: '{"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {"passed": 1}, "digest": "sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:07Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:834ffc081ca3be369e9f807f210af7eb399d7bf1b7e52b7c6c84645e65ac81b3: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:1a5be36d7c798760c991a726635a27bb65701fe2ae0aef882073d92999e3249d","mediaType":"application/vnd.pinbot.evidence.v1+json","size":749}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:23b5c47a7efc4864c64a9b08bf1409e58a7ba08116b4fd18fac5a5de520dd0b6: '{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb", "inventory": {"apk": {"libcpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:feecb91b3f0c8b550c9823eabc36a2f6e0b0853b090cd4beccdfb6b03fcd45c3: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:23b5c47a7efc4864c64a9b08bf1409e58a7ba08116b4fd18fac5a5de520dd0b6","mediaType":"application/vnd.pinbot.evidence.v1+json","size":633}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:a122b1110aba88ce6ce2a4bb9215823df6023dcf13da1b1d6106cf18ce218bbd: '{"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {"passed": 1}, "digest": "sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}'
    sha256:815b8035aca069f998154dd1f3bd0269548db20b868077164032e5ded4d63c81: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:a122b1110aba88ce6ce2a4bb9215823df6023dcf13da1b1d6106cf18ce218bbd","mediaType":"application/vnd.pinbot.evidence.v1+json","size":797}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:42a41a89b39638d81ff7f2af5afc886177a6394464ae58a224f7e40b8e0be362: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_gpu/Dockerfile\":\"473a4ed265390f38\",\"images/ci_gpu/installed\":\"0740c78fcc89271f\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_gpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_gpu ci_lint\"}","dev.pinbot.stamp":"20261231-010058-4df3fb922","org.opencontainers.image.created":"2026-12-31T01:00:58Z","org.opencontainers.image.revision":"4df3fb922f8b6b8bade4a8861f772f75093b9e23","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_gpu","org.opencontainers.image.version":"20261231-010058-4df3fb922"}},"created":"2026-12-31T01:01:00.688065346Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:01:00.688065346Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjAwOWY2ZmQ5YTIyODg0MWFmNWRiZDRhNTIxMGZjZmI3ZWNkODIxODgwMTQyNDUzOTc5YzlkY2JhMmVlMDBjNzEifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMTowMC42ODgyODI1NTNaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNkZjcwNGVjNWViZDE1MGIyOTgzZGM1MGZmMTJiYTc2MTA0OWE4ZmEwY2NhODI3YjQ5ZGY5ZjFjNjkyZjA1MCIsImlucHV0cyI6W1t7ImxpbmsiOjJ9XSxbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:c5adfb277d748c3d71b18a6a4f504360340131cdcac555d7e95dad05ba8712e6"]}}'
    sha256:4dbf1ecc00ce98e8b57223cc67e310ad09db0c4cc489d713db89e502ca083fa1: !!binary |
      H4sIAAAAAAAA/+zTQaqDMBAG4Fl7Ck/w8o9mnuApuureYCmhoUjV+xdpZ2N3pRFb5stiSAKBzM+k
      GBxlBgCNCOFhXZdFLDVLXXlhT2CAhUrRB3Kax6m7EaD7d+lHtH6JFIPrhovbWf7SwPLfMv8+uB3l
      zyw2/5vOfx9cvI5Tl9Kp17tPWRry7/1Li54VqNb51/ANlbD8s+d/aFMM52Euji3/oSj03BhjzG+7
      DwCi8RXcAA4AAA==
    sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2159,
            "digest": "sha256:42a41a89b39638d81ff7f2af5afc886177a6394464ae58a224f7e40b8e0be362"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 1095041,
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 181,
               "digest": "sha256:4dbf1ecc00ce98e8b57223cc67e310ad09db0c4cc489d713db89e502ca083fa1"
            }
         ]
      }
    sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1: '{"manifests":[{"digest":"sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:1f445b4c66c62362c9be436aa334ed04bcc099b7a8be8da81450e8963949da15: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_gpu/Dockerfile\":\"473a4ed265390f38\",\"images/ci_gpu/installed\":\"9162b5d13ec708ba\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_gpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_gpu\"}","dev.pinbot.stamp":"20261231-010114-8a5f44c92","org.opencontainers.image.created":"2026-12-31T01:01:14Z","org.opencontainers.image.revision":"8a5f44c92d1dce0043acb884f7a46de2ba0fd67c","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_gpu","org.opencontainers.image.version":"20261231-010114-8a5f44c92"}},"created":"2026-12-31T01:01:15.50798367Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:01:15.50798367Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjdiYzg2ZTcyNGE4MzFmMTgyYzY2NjdkN2E3YjNlMGQyMzFmM2EwNWY2Mjk2NTdlMjI2YjQwMTY4NGFkOGEzMTQifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMToxNS41MDgyMDIwMjlaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNkZjcwNGVjNWViZDE1MGIyOTgzZGM1MGZmMTJiYTc2MTA0OWE4ZmEwY2NhODI3YjQ5ZGY5ZjFjNjkyZjA1MCIsImlucHV0cyI6W1t7ImxpbmsiOjJ9XSxbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:f0bb0a1d7814d5ccee5cd9b35f9cfdb13d0038acd29aa24b87bc2bc37a5eca40"]}}'
    sha256:1e3fd2145b110627b804a336fe9e69f99360cdf2512407f3be5ec3e96212aa85: !!binary |
      H4sIAAAAAAAA/+zTwQrCMAwG4Jz3FHsC+6dtNthTePK+MpFikeG295ehBdGbuDElXw+hLRSan6QY
      DC0MAGoRwt1rnRexOBZnvThHYIArKiU/sKRpGNsrAXn/qfyRXH9EisG0/dlsLH+pWfNfM/8umA3l
      zyw6/6vOfxdMvAxjm9Kxy3ffMjek8v6tRY8K2Of8LYEdfE0lNP/F8983KYZTPxWHxu5QFPlcKaXU
      f7sNAOQERL8ADgAA
    sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2142,
            "digest": "sha256:1f445b4c66c62362c9be436aa334ed04bcc099b7a8be8da81450e8963949da15"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 1095041,
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 183,
               "digest": "sha256:1e3fd2145b110627b804a336fe9e69f99360cdf2512407f3be5ec3e96212aa85"
            }
         ]
      }
    sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f: '{"manifests":[{"digest":"sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:20d1791771fab43893f81b53df8cbd2797ef922403465d4b388f8f0b67f42149: '{"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {"passed": 1}, "digest": "sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_gpu", "machine": "vm", "run": "", "when": "2026-12-31T01:01:17Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:646ac850cd3a2e00224d8b70c8ca03b1074da7c57891bd8fbe04dba59645a128: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:20d1791771fab43893f81b53df8cbd2797ef922403465d4b388f8f0b67f42149","mediaType":"application/vnd.pinbot.evidence.v1+json","size":741}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:ba7fb88bcfdf130e38b9f515f507dde821ee1a18ecc79894337711f65d5f4151: '{"check": "built-in gates", "command": [], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {}, "digest": "sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555", "inventory": {"apk": {"libgpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libgpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_gpu", "machine": "vm", "run": "", "when": "2026-12-31T01:01:16Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095224, "new": 183, "pinned": 1095222}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:6922e8fdfc84c2de54d7b68cc215acab588558770893789a78d2c61b8fb32b69: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:ba7fb88bcfdf130e38b9f515f507dde821ee1a18ecc79894337711f65d5f4151","mediaType":"application/vnd.pinbot.evidence.v1+json","size":657}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:1945f874e121555c4db8e88fe035103e1e4d6560530c2d3c0c38a8b83101d2c5: '{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238", "inventory": {"apk": {"libgpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095222, "new": 1095222}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:3e24e8b2e612491e94ce492f377d5081e9188f015dfd26ad78bb84ffe8b8e1df: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:1945f874e121555c4db8e88fe035103e1e4d6560530c2d3c0c38a8b83101d2c5","mediaType":"application/vnd.pinbot.evidence.v1+json","size":633}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:209e81f0a761fcb3fc00e6fba4de5c46fc7dc1e6efd96312d2499111a09b323f: '{"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {"passed": 1}, "digest": "sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}'
    sha256:9e5ad2f9d4cbff9113dca96edad4ef58e22326194efc47401c560654131b8471: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:209e81f0a761fcb3fc00e6fba4de5c46fc7dc1e6efd96312d2499111a09b323f","mediaType":"application/vnd.pinbot.evidence.v1+json","size":797}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:260f82c28eadddb0867f7751c4aff2cf8c0ccd8a9906625fac810bb5504ee115: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"b1fee79efedd3154\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_gpu ci_lint\"}","dev.pinbot.stamp":"20261231-010058-4df3fb922","org.opencontainers.image.created":"2026-12-31T01:00:58Z","org.opencontainers.image.revision":"4df3fb922f8b6b8bade4a8861f772f75093b9e23","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261231-010058-4df3fb922"}},"created":"2026-12-31T01:00:59.94019458Z","history":[{"created":"2026-12-31T01:00:59.94019458Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjE0NThlMWEyNmZlMGJlMTE1MjJlMTNiNDA5MTc3MTI4ZGJlMDViNzZjZjllZmQxOGQ1MjIxZTUyYTRmOGE0MjgifSx7ImxheWVycyI6W3sibGF5ZXIiOjAsImNyZWF0ZWRBdCI6IjIwMjYtMTItMzFUMDE6MDA6NTkuOTQwMzc2NzExWiJ9XSwiZGlnZXN0Ijoic2hhMjU2OjM0NDNjMTg1Mzc3ZjFmNjFkMmVhYjNjM2YyOTIwMWJkYzhhNjI3N2M5MzEzY2VlYTc4ODM0MGNkYjU0N2FlMzMiLCJpbnB1dHMiOltbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:cada46d53071cd7ee7f04a9fae1e3c3c5d9a8e183aa4b308752cb18b2d528291"]}}'
    sha256:53bdc38f64c471d12eaabec5c6faadf72805b852522e2acff937bb208a5afdeb: !!binary |
      H4sIAAAAAAAA/+zTwQrCMAwG4Jz3FHsC+2dtNthTePK+Mg/FMsTN95ehucybuDElXw+hBArNT3KK
      jlYGAI0I4WlZ50MsnsVXQdgTGOBApegDa7qPU3cjQO+f0o9o/RE5RdddL25n+UvdWP5b5t9Ht6P8
      mcX2f9P976NLwzh1OZ977X3LPJA6hLcRvSpQ8SJ/j9BQCct/9fyPbU4xp2EqTi0fUBTaMMYY89ce
      AwAOrNv6AA4AAA==
    sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1706,
            "digest": "sha256:260f82c28eadddb0867f7751c4aff2cf8c0ccd8a9906625fac810bb5504ee115"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 181,
               "digest": "sha256:53bdc38f64c471d12eaabec5c6faadf72805b852522e2acff937bb208a5afdeb"
            }
         ]
      }
    sha256:e648a298853618e1787ec2460e18b6b232f981d5833bc563b94a1df847e87d87: '{"architecture":"arm64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"b1fee79efedd3154\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_gpu ci_lint\"}","dev.pinbot.stamp":"20261231-010058-4df3fb922","org.opencontainers.image.created":"2026-12-31T01:00:58Z","org.opencontainers.image.revision":"4df3fb922f8b6b8bade4a8861f772f75093b9e23","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261231-010058-4df3fb922"}},"created":"2026-12-31T01:00:59.94019458Z","history":[{"created":"2026-12-31T01:00:59.94019458Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjE0NThlMWEyNmZlMGJlMTE1MjJlMTNiNDA5MTc3MTI4ZGJlMDViNzZjZjllZmQxOGQ1MjIxZTUyYTRmOGE0MjgifSx7ImxheWVycyI6W3sibGF5ZXIiOjAsImNyZWF0ZWRBdCI6IjIwMjYtMTItMzFUMDE6MDA6NTkuOTQwMzc2NzExWiJ9XSwiZGlnZXN0Ijoic2hhMjU2OjM0NDNjMTg1Mzc3ZjFmNjFkMmVhYjNjM2YyOTIwMWJkYzhhNjI3N2M5MzEzY2VlYTc4ODM0MGNkYjU0N2FlMzMiLCJpbnB1dHMiOltbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:cada46d53071cd7ee7f04a9fae1e3c3c5d9a8e183aa4b308752cb18b2d528291"]}}'
    sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1706,
            "digest": "sha256:e648a298853618e1787ec2460e18b6b232f981d5833bc563b94a1df847e87d87"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 181,
               "digest": "sha256:53bdc38f64c471d12eaabec5c6faadf72805b852522e2acff937bb208a5afdeb"
            }
         ]
      }
    sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e: '{"manifests":[{"digest":"sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524},{"digest":"sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"arm64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:253162bb6a3ddcfdf1c0dcddb6018f8f56750fca54e7e6169f5b015ac860fac4: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"9d899a85e62a9a34\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_lint\"}","dev.pinbot.stamp":"20261231-010104-af9a522f9","org.opencontainers.image.created":"2026-12-31T01:01:04Z","org.opencontainers.image.revision":"af9a522f973cc0f43fdeff1f976a1c3fc1a83528","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261231-010104-af9a522f9"}},"created":"2026-12-31T01:01:05.2314356Z","history":[{"created":"2026-12-31T01:01:05.2314356Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMTowNS4yMzIxMjcxNDVaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OjVhZjYwZjAyNDNkZTVmY2RhYjA0YWEyM2NmZWFkNTVmODZhNjQwMDRiMGM2MDg5NjM4ODliZDAyYjE4M2QzYjkifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:ad7885efdac5bc2e33afe6dd9b2558c31a217831312d836c64a5bd0ad54d8710"]}}'
    sha256:e714a30350ea5bc3c44ee8ceac8e1e3920e3d8587c17d138c1d9aea93b987536: !!binary |
      H4sIAAAAAAAA/+zTwcrCMAwH8Jz3FHuCr/+0zT7YU3jyvjIPxTLEzfeXoQHRm7gxJb8eQgkUmj8p
      OTlaGAD8ixBunut8iCWwBB/FM4EBDlSLPrCkyzh1ZwL0/i79iNYvUXJy3enoNpa/NI3lv2b+fXIb
      yp9ZbP9X3f8+uTyMU1fKodfep8wDaWJ8GdG9Ap4f8geBA6JQDct/8fx3bcmp5GGq9q3/Q1Vpwxhj
      zE+7DgC48QWgAA4AAA==
    sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1697,
            "digest": "sha256:253162bb6a3ddcfdf1c0dcddb6018f8f56750fca54e7e6169f5b015ac860fac4"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 184,
               "digest": "sha256:e714a30350ea5bc3c44ee8ceac8e1e3920e3d8587c17d138c1d9aea93b987536"
            }
         ]
      }
    sha256:f96553d875b9fb0d7f5e7678676aa52b206fb55e9cb3e27da149093b3bdb4fbc: '{"architecture":"arm64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"9d899a85e62a9a34\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_cpu ci_lint\"}","dev.pinbot.stamp":"20261231-010104-af9a522f9","org.opencontainers.image.created":"2026-12-31T01:01:04Z","org.opencontainers.image.revision":"af9a522f973cc0f43fdeff1f976a1c3fc1a83528","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261231-010104-af9a522f9"}},"created":"2026-12-31T01:01:05.2314356Z","history":[{"created":"2026-12-31T01:01:05.2314356Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMTowNS4yMzIxMjcxNDVaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OjVhZjYwZjAyNDNkZTVmY2RhYjA0YWEyM2NmZWFkNTVmODZhNjQwMDRiMGM2MDg5NjM4ODliZDAyYjE4M2QzYjkifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:ad7885efdac5bc2e33afe6dd9b2558c31a217831312d836c64a5bd0ad54d8710"]}}'
    sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1697,
            "digest": "sha256:f96553d875b9fb0d7f5e7678676aa52b206fb55e9cb3e27da149093b3bdb4fbc"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 184,
               "digest": "sha256:e714a30350ea5bc3c44ee8ceac8e1e3920e3d8587c17d138c1d9aea93b987536"
            }
         ]
      }
    sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796: '{"manifests":[{"digest":"sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524},{"digest":"sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"arm64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:fc85832cebb50a4f4862fbe30a6e680fc1f2d4ca0dcc928676c98b5ce7726dbe: '{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 181, "new": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:1047f5006b54e7fda69adb8bab5648d168b14797951b576132c281d23e85d33c: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:fc85832cebb50a4f4862fbe30a6e680fc1f2d4ca0dcc928676c98b5ce7726dbe","mediaType":"application/vnd.pinbot.evidence.v1+json","size":657}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:6c16be97e972276e5e071d92472ed8f05279553ef767339ca2bcd04c1f1ff67d: '{"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 184, "new": 184, "pinned": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:585fb38c8631ee9d550162b2b8c661136b87a337b25c1703b12cb8e057a99015: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:6c16be97e972276e5e071d92472ed8f05279553ef767339ca2bcd04c1f1ff67d","mediaType":"application/vnd.pinbot.evidence.v1+json","size":665}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:ce89fee6c9e81bd36985e065c12911367214661b21159cc62fbab5b9a37b21ca: '{"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 184, "new": 184, "pinned": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}'
    sha256:b1acd8a99a6fd80a784997c7718f5b2e0be85639b0c7ad827aa2ea730c09a29e: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:ce89fee6c9e81bd36985e065c12911367214661b21159cc62fbab5b9a37b21ca","mediaType":"application/vnd.pinbot.evidence.v1+json","size":667}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:c8fa541ab95f4248f51a7508ab0749a0142ed4be1e9a2748ee7a9cd29e39d973: '{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 181, "new": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}'
    sha256:762525b206e360ead9ff3f80f802ec145330f44a6e6d04134c387bf919907032: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:c8fa541ab95f4248f51a7508ab0749a0142ed4be1e9a2748ee7a9cd29e39d973","mediaType":"application/vnd.pinbot.evidence.v1+json","size":659}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:d167e74022bdb4b683310859c6d013200cf92bb07a4381fc671dc79bd18b0458: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_docs/Dockerfile\":\"654d944c817122a3\",\"images/ci_docs/installed\":\"4175b8e2d75d6e1b\"},\"settings\":{\"context\":\"images/ci_docs\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump ci_docs\"}","dev.pinbot.stamp":"20261231-010111-75cf5f58f","org.opencontainers.image.created":"2026-12-31T01:01:11Z","org.opencontainers.image.revision":"75cf5f58f022216c9dc643b341e5cc3514191406","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_docs","org.opencontainers.image.version":"20261231-010111-75cf5f58f"}},"created":"2026-12-31T01:01:12.18584674Z","history":[{"created":"2026-12-31T01:01:12.18584674Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMToxMi4xODYwMjM0NDFaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmJjZjMwYjJhYmY2ODc2MmFhNTdjODE3YjFmODk1MWJkNDVlNWViOTYzYmQ2ODUxOGMzMjEyNzg5YTQ3MWZmMTUifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:bc44e65e0e3432425d46130c8b13d77ad0fc4737aef3b4e1a4f30fb90add4365"]}}'
    sha256:e22ee6eab61016e34921a397506cfd3150a5640f22c9ba93cf2c85045293daf9: !!binary |
      H4sIAAAAAAAA/+zTQarCMBAG4Fn3FD3Byz9NpoWe4q3cN8ZFMKjYen8pGgTdiSlV5stiCAOBzM+k
      6A0VBgCdCOHmuc6HWCyLbZxYEBhgS7XkB0q6jNNwJiDf35U/kuuXSNGb4bQ3K8tf2lbzXzL/4M2K
      8mcW3f9F9z94Ew/jNKS0C7n3KfNAWudeRnSvQMOP/JuOwBbiqIbmXzz//z5FH47bsdr0/Ieqyg2l
      lFI/7ToAUIE2BwAOAAA=
    sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1679,
            "digest": "sha256:d167e74022bdb4b683310859c6d013200cf92bb07a4381fc671dc79bd18b0458"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 185,
               "digest": "sha256:e22ee6eab61016e34921a397506cfd3150a5640f22c9ba93cf2c85045293daf9"
            }
         ]
      }
    sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc: '{"manifests":[{"digest":"sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:66206ce93b34d588df4a01df8d23fe0054174d0a778796f53428c356aa4b4ce7: '{"check": "built-in gates", "command": [], "commit": "75cf5f58f022216c9dc643b341e5cc3514191406", "counts": {}, "digest": "sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_docs", "machine": "vm", "run": "", "when": "2026-12-31T01:01:12Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 185, "new": 185}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:530333545a03bbdf06a191d505c3be22d860e5b3c1e8951eb52b3e4ef4c70306: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:66206ce93b34d588df4a01df8d23fe0054174d0a778796f53428c356aa4b4ce7","mediaType":"application/vnd.pinbot.evidence.v1+json","size":643}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:d4b8534077c8a561823812c448fa8b243435f425333325351bcc5ab21457b699: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"d44bd8543ba7e7bf1d2bf42316ca25ef867e8efc24eff32c77e7e1421952476a","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_data/Dockerfile\":\"8eed2428246ebf31\",\"images/ci_data/installed\":\"e24b96a4f33ed817\"},\"settings\":{\"context\":\"images/ci_data\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot build ci_data ci_large\"}","dev.pinbot.stamp":"20261231-010119-8a5f44c92","org.opencontainers.image.created":"2026-12-31T01:01:19Z","org.opencontainers.image.revision":"8a5f44c92d1dce0043acb884f7a46de2ba0fd67c","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_data","org.opencontainers.image.version":"20261231-010119-8a5f44c92"}},"created":"2026-12-31T01:01:20.230799323Z","history":[{"created":"2026-12-31T01:01:20.230799323Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMToyMC4yMzEzMDQ3OVoifV0sImRpZ2VzdCI6InNoYTI1NjozNDQzYzE4NTM3N2YxZjYxZDJlYWIzYzNmMjkyMDFiZGM4YTYyNzdjOTMxM2NlZWE3ODgzNDBjZGI1NDdhZTMzIiwiaW5wdXRzIjpbW3sibGluayI6MX1dXX0seyJkaWdlc3QiOiJzaGEyNTY6ZjkyYjgxZTM3MmUyOTI3YTk3ZWE4OTZmNmIzMDE4YmZhNDIwNGUzNWY3NGVhMzU4NWU2NWY1YTY5NTA1OGU1ZSJ9XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:1bfe664c353ce0f0e4e41dcfd2338a9891ba593a8dde9ba5210ad02ee69ce11d"]}}'
    sha256:a166199dc0da659a8d28f99194bab48dbe18eb85614272a0225d2698877356e1: !!binary |
      H4sIAAAAAAAA/+zTQarCMBAG4Fn3FD3Byz9NpoWe4q3cJ8RFMIjYen8pGgTdiSlV5stiCAOBzM/k
      FAxVBgCDCOHmuS6HWCyL7Zw4EBhgR62UB2q6TLM/E1Du7yofKfVL5BSMPx3MxvKXftD818w/BrOh
      /JlF93/V/Y/BpOM0+5z3sfQ+ZRlI79zLiO4V6PiRvx0IbCFCLTT/6vn/jzmF6Gff7Eb+Q9OUhlJK
      qZ92HQBiHhvNAA4AAA==
    sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1691,
            "digest": "sha256:d4b8534077c8a561823812c448fa8b243435f425333325351bcc5ab21457b699"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 184,
               "digest": "sha256:a166199dc0da659a8d28f99194bab48dbe18eb85614272a0225d2698877356e1"
            }
         ]
      }
    sha256:944444ce7c5b5127c06616e27ca19548c30383c5ee7578be04787e93d879c542: '{"manifests":[{"digest":"sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:28e82509a1c999f84f8849aea4c52f0da2ca19e296c09cdeda5c6b9d71f0c55f: '{"check": "built-in gates", "command": [], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {}, "digest": "sha256:629e8c5c506e994aa8e995b50d453a2c81d97b5efc13f1599a46fb6adac4fa81", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot validate ci_data ci_large", "machine": "vm", "run": "", "when": "2026-12-31T01:01:23Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 184, "new": 184}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:9cc46af9f914da9e16a979deca2f7e2f6ea79f2234a6be7662a1cedd6d1b1543: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:28e82509a1c999f84f8849aea4c52f0da2ca19e296c09cdeda5c6b9d71f0c55f","mediaType":"application/vnd.pinbot.evidence.v1+json","size":656}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:628003422b9fec3b2a36caa9ba7d95859af7e9b560ebe3fdbfa2fe9c9c5c09fb: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"d4aa51633ad6c8030043a39bb3578e8dc4ca13d6562c7fcb18b19409aaa4391a","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_large/Dockerfile\":\"9cc63b0d05b49821\",\"images/ci_large/installed\":\"af25a624e4066aac\"},\"settings\":{\"context\":\"images/ci_large\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot build ci_data ci_large\"}","dev.pinbot.stamp":"20261231-010119-8a5f44c92","org.opencontainers.image.created":"2026-12-31T01:01:19Z","org.opencontainers.image.revision":"8a5f44c92d1dce0043acb884f7a46de2ba0fd67c","org.opencontainers.image.source":"http://127.0.0.1:44241/acme/widgets","org.opencontainers.image.title":"ci_large","org.opencontainers.image.version":"20261231-010119-8a5f44c92"}},"created":"2026-12-31T01:01:20.178741266Z","history":[{"created":"2026-12-31T01:01:20.178741266Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowMToyMC4xNzg5NzExNTdaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmJhOTFiNDU4ODYyZDlmOTgwMDhmYjg4ZWYwYzhhMWJjMmIzZWRkYWI0NmZjYWVjZmRhNTQwNmEyZTI0OGRiZGUifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:865d775dcf92ec5bfdcee753b46388d14d071c9bf5945fa7c2eeba3087710b66"]}}'
    sha256:8ff8532b49fb2db20577d5d4c0433c5c5ce93b9c2083d958f362baad21a61d5b: !!binary |
      H4sIAAAAAAAA/+zTwQrCMAwG4Jz3FHsC+2dtNthTePLesiHFIrLN95ehRdCbuDElXw+hBArNT1IM
      hhYGAI0I4e61zodYLIutnDgQGGBHpeQHlnQdJz8QkO+fyh/J9UekGIy/nMzG8pe60fzXzL8LZkP5
      M4vu/6r73wUTz+PkU+q73PuWeSC1c28jelSgqp7524bAFlJTCc1/8fz3bYoh+eHYF4eWdyiK3FFK
      KfXPbgMANxhOmgAOAAA=
    sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1695,
            "digest": "sha256:628003422b9fec3b2a36caa9ba7d95859af7e9b560ebe3fdbfa2fe9c9c5c09fb"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 185,
               "digest": "sha256:8ff8532b49fb2db20577d5d4c0433c5c5ce93b9c2083d958f362baad21a61d5b"
            }
         ]
      }
    sha256:493f5405c08f051206b01a887c23a16e757622fdbddf113b52a3e79afe394e30: '{"manifests":[{"digest":"sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:28f3ea7e3b8aad723b70a2791d759de7b5c3d73227a83138fac562e695b9dad6: '{"check": "built-in gates", "command": [], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {}, "digest": "sha256:61b65465506dc5c8b8b02c51d44224bb0634e74ad99a4b7a62e6c1178832996e", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": ["it is 185 B compressed, 175 B over max_size (10 B)"], "provenance": {"command": "pinbot validate ci_data ci_large", "machine": "vm", "run": "", "when": "2026-12-31T01:01:23Z", "who": "A maintainer"}, "result": "failed", "roster": "", "sizes": {"image": 185, "new": 185}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:c203ba2f339c19430c178d717e458108fc3c16a2a7471cb363e5c53db2491d85: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:28f3ea7e3b8aad723b70a2791d759de7b5c3d73227a83138fac562e695b9dad6","mediaType":"application/vnd.pinbot.evidence.v1+json","size":708}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:87bdef13ec4944b950129d0f965e4472d04245666bff79f5a40239c1e36559c4: '{"checks": [{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb", "inventory": {"apk": {"libcpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {"passed": 1}, "digest": "sha256:cf21fc82fa9172b0a44910e7582be75275273e990f8f342fac6b2c3c292230fb", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "digest": "sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054", "name": "ci_cpu", "pinned_digest": "", "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:d9fa719401be92b5fc75ff8c2a873a936e765a88c39f8401cf23e94d5f34c6db: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:87bdef13ec4944b950129d0f965e4472d04245666bff79f5a40239c1e36559c4","mediaType":"application/vnd.pinbot.summary.v1+json","size":1819}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:c18d6b814c5d5d4227d204bb5dd24f5763bdeb9d176ae412b774d89b3e1f9f33: '{"checks": [{"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c", "inventory": {"apk": {"libcpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libcpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {"passed": 1}, "digest": "sha256:77a360da2b00e6ed70181de69054030513d861a642b7dd7cdb2156974e84c44c", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:07Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "digest": "sha256:ca7abc9c268f63af55ccac2bb330124871f12945e1d480aadf8607ce00dfab1e", "name": "ci_cpu", "pinned_digest": "sha256:be00b079a4c297e8484228b46fe6dfc656107812d87c1449a5673bf15bc16054", "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:07Z", "who": "A maintainer"}, "reasons": ["images/ci_cpu/installed changed"], "version": 1}'
    sha256:b79bb5b9cdf18b4088671f668789709051086b674491020abc76bc80182591cd: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:c18d6b814c5d5d4227d204bb5dd24f5763bdeb9d176ae412b774d89b3e1f9f33","mediaType":"application/vnd.pinbot.summary.v1+json","size":1881}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:7eecd2de24c04ab8cc0f821a368891f15552bd6a8e296e6078ad808c3172a8cc: '{"checks": [{"check": "built-in gates", "command": [], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {}, "digest": "sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555", "inventory": {"apk": {"libgpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libgpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_gpu", "machine": "vm", "run": "", "when": "2026-12-31T01:01:16Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095224, "new": 183, "pinned": 1095222}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "counts": {"passed": 1}, "digest": "sha256:ccfb13ead55ef5bf339eaf266add8c6fbe538c9b6bd2fd792233c20ea5c2f555", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_gpu", "machine": "vm", "run": "", "when": "2026-12-31T01:01:17Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}], "commit": "8a5f44c92d1dce0043acb884f7a46de2ba0fd67c", "digest": "sha256:34676e4f6d1bdff4a01132c16847307f472facca14c3f210200c3ee8825ea24f", "name": "ci_gpu", "pinned_digest": "sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1", "provenance": {"command": "pinbot bump ci_gpu", "machine": "vm", "run": "", "when": "2026-12-31T01:01:17Z", "who": "A maintainer"}, "reasons": ["images/ci_gpu/installed changed"], "version": 1}'
    sha256:5db482a23b8d294c5658fc14cb1de3a007a380b0a32d172e456f406cd3c697a3: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:7eecd2de24c04ab8cc0f821a368891f15552bd6a8e296e6078ad808c3172a8cc","mediaType":"application/vnd.pinbot.summary.v1+json","size":1857}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:d5fe239c0615d1b988c08465e6d47accdf66d19f645f76d66cb3a3381c9e8ae5: '{"checks": [{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238", "inventory": {"apk": {"libgpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095222, "new": 1095222}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "unit", "command": ["sh", "-c", "echo took 3; echo ''<testsuite><testcase name=\"good\"/></testsuite>'' >\"$PINBOT_OUT/unit.xml\""], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {"passed": 1}, "digest": "sha256:fe959fcdc844fe36e151f926064ff6f7ab27f2994bae200ffcdb182fb65b7238", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzc=", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "digest": "sha256:ff79b4d3f076dc6be2bc6eb7341d89be945af2a32f7fbbb1ab59248736560df1", "name": "ci_gpu", "pinned_digest": "", "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:2c95dcbb2b66e0420840c34747944e25a67cdc531c0bb548b9620515885a0a20: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:d5fe239c0615d1b988c08465e6d47accdf66d19f645f76d66cb3a3381c9e8ae5","mediaType":"application/vnd.pinbot.summary.v1+json","size":1819}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:3164d16fc84b5a6e3b883b433705363ee6c32085e816a11f0c07f0e3b3e35564: '{"checks": [{"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:1beab14a045eccbc7c38c8c52c7e82696dde81c9347d9d515fa45f608ec760f2", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 181, "new": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}, {"check": "built-in gates", "command": [], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "counts": {}, "digest": "sha256:eac22212be0fe07f7df9ab3f22aa076b9fc46526dff11ab53a9b0586e0513f8c", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:01Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 181, "new": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}], "commit": "4df3fb922f8b6b8bade4a8861f772f75093b9e23", "digest": "sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e", "name": "ci_lint", "pinned_digest": "", "provenance": {"command": "pinbot bump ci_cpu ci_gpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:02Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:e38dfd0bba3a290ed1defcb397a3adaafd444c3613cc8fa17c25521b1cac3827: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:3164d16fc84b5a6e3b883b433705363ee6c32085e816a11f0c07f0e3b3e35564","mediaType":"application/vnd.pinbot.summary.v1+json","size":1706}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:6cdb2f072dae4b15eec550a855cb1ea1cf5b08650d4c08e07336288984af6b99: '{"checks": [{"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:385c58ee3b8a12fcf3844ab7305f9642ef8f79b96f31365cd542458f18585ad5", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 184, "new": 184, "pinned": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}, {"check": "built-in gates", "command": [], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "counts": {}, "digest": "sha256:598a27cb6f2bef94f4cbf7e099967dc570d71d40b72be1637fb6f85729e610ff", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:06Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 184, "new": 184, "pinned": 181}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}], "commit": "af9a522f973cc0f43fdeff1f976a1c3fc1a83528", "digest": "sha256:e2193710d523b62f2a73f68a489a977d4cc5d897e0789e1465e53208f5e07796", "name": "ci_lint", "pinned_digest": "sha256:0bd4a26fafed313bc05fc8171bd4d7929188689c72bc898103b29e2d56a4836e", "provenance": {"command": "pinbot bump ci_cpu ci_lint", "machine": "vm", "run": "", "when": "2026-12-31T01:01:07Z", "who": "A maintainer"}, "reasons": ["images/ci_lint/installed changed"], "version": 1}'
    sha256:e238a5815da687ff6beda3606cfac6ea65a323746fab90883186fde9c3d00be7: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:6cdb2f072dae4b15eec550a855cb1ea1cf5b08650d4c08e07336288984af6b99","mediaType":"application/vnd.pinbot.summary.v1+json","size":1801}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:4dfef6e9af725d3adaba1ae3285023eebda3b4cfc9da5e6c55a255ac7a4ecd1b: '{"checks": [{"check": "built-in gates", "command": [], "commit": "75cf5f58f022216c9dc643b341e5cc3514191406", "counts": {}, "digest": "sha256:19b407cbf198345aa524c4ac69144e27feee4df918833eeeea76ae07fb853cf8", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump ci_docs", "machine": "vm", "run": "", "when": "2026-12-31T01:01:12Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 185, "new": 185}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "75cf5f58f022216c9dc643b341e5cc3514191406", "digest": "sha256:5efb721b5d1d97b59b08ffa276de5a10eca2c32431911beb39863c4620e384cc", "name": "ci_docs", "pinned_digest": "", "provenance": {"command": "pinbot bump ci_docs", "machine": "vm", "run": "", "when": "2026-12-31T01:01:12Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:3c392168437cc042e35cf39e512c79ba9bfadd265d0575a512dbfb0c05835ee3: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:4dfef6e9af725d3adaba1ae3285023eebda3b4cfc9da5e6c55a255ac7a4ecd1b","mediaType":"application/vnd.pinbot.summary.v1+json","size":1017}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
