# What pinbot at 29c9a11 wrote. Made by tests/released/record.py; do not edit.
plan: |
  {
    "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08",
    "branch_commit": "",
    "tree": "5dbf56a4a6bdcb8a86e2ab79f33557e016dc5116",
    "stamp": "20261226-110524-d82e70bb1",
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
        "uncommitted": []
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
        "uncommitted": []
      }
    ],
    "version": 1,
    "changed": true
  }
diff:
  from: 127.0.0.1:29011/acme/ci-cpu:20261226-110441-9736adeb9@sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8
  to: 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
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
before rollback: 296cd49d66b66e9aa31635dfdc574e0bec7c9ee0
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
    | `ci_cpu` | `20261226-110441-9736adeb9` | it has no pin yet | 1.1 MB | 1.1 MB |
    | `ci_gpu` | `20261226-110441-9736adeb9` | it has no pin yet | 1.1 MB | 1.1 MB |
    | `ci_lint` | `20261226-110441-9736adeb9` | it has no pin yet | 180 B | 180 B |

    ### ci\_cpu

    none → `127.0.0.1:29011/acme/ci-cpu:20261226-110441-9736adeb9@sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (limit \<= 2x) |

    ### ci\_gpu

    none → `127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 passed; seconds 3 (limit \<= 2x) |

    ### ci\_lint

    none → `127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | built-in gates | linux/arm64 | passed (emulated) |

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_cpu":"e2d3add12b430a5e","ci_gpu":"bb963194104e35e4","ci_lint":"91dadca12b200e47"},"state":"dff200e926a44475","unfinished":false} -->
  head: pinbot/bump
  base: main
  head_sha: 23d79af74b3949907c2057ae1a3b8ccfed79e3fc
  base_sha: 9736adeb9d99ad90d949fd2d17a79f2478a28479
  html_url: http://127.0.0.1:38385/acme/widgets/pull/1
  state: closed
  merge_commit_sha: c69dcebd2d71b634991cc4b982025a77e1360878
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798283091.3218896
  closed_at: 1798283091.4778228
- number: 2
  title: Bump ci_cpu and ci_lint
  body: |-
    **4 checks passed.** 1 test passed, and none newly fails.

    - **New major versions** in `ci_cpu`: `libcpu` 1.0 → 2.0
    - **Warning** in `ci_lint`: it has no working /bin/sh, so its packages are unknown
    - **Measured** in `ci_cpu`: `unit` seconds 3 (pinned 3, limit \<= 2x)

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_cpu` | `20261226-110452-514659182` | images/ci\_cpu/installed changed | 1.1 MB (+0 B) | 182 B |
    | `ci_lint` | `20261226-110452-514659182` | images/ci\_lint/installed changed | 182 B (+2 B) | 182 B |

    ### ci\_cpu

    `20261226-110441-9736adeb9` → `127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b`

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

    `20261226-110441-9736adeb9` → `127.0.0.1:29011/acme/ci-lint:20261226-110452-514659182@sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | built-in gates | linux/arm64 | passed (emulated) |

    Packages on linux/amd64 were not compared, as none was found in this image.

    Packages on linux/arm64 were not compared, as none was found in this image.

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_cpu":"28028999f38f4753","ci_lint":"580a9b8f75070409"},"state":"e475232012d187b3","unfinished":false} -->
  head: pinbot/bump
  base: main
  head_sha: 0a421fdee3cb23f05a83919dd387545321fd52d9
  base_sha: 5146591829ccddbd80896383bb0dae9c98ca222d
  html_url: http://127.0.0.1:38385/acme/widgets/pull/2
  state: closed
  merge_commit_sha: 296cd49d66b66e9aa31635dfdc574e0bec7c9ee0
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798283101.2178605
  closed_at: 1798283101.3052838
- number: 3
  title: Roll back ci_lint to 20261226-110441-9736adeb9
  body: |-
    | Image | From | Back to |
    | --- | --- | --- |
    | `ci_lint` | `20261226-110452-514659182` | `20261226-110441-9736adeb9` |

    These images still exist, and are not validated again. Once this is merged, a bump leaves the pins alone until the images' inputs change.

    <!-- pinbot {"version":1,"keys":{},"state":"3e3008d31e734324","unfinished":false} -->
  head: pinbot/rollback-ci_lint
  base: main
  head_sha: 596eb807f7c94127455a8035c9a829bdd4faadad
  base_sha: 296cd49d66b66e9aa31635dfdc574e0bec7c9ee0
  html_url: http://127.0.0.1:38385/acme/widgets/pull/3
  state: closed
  merge_commit_sha: c8143547ccb7092d15882bd087e0da0c4c4e3db0
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798283102.7464638
  closed_at: 1798283102.840239
- number: 4
  title: Bump ci_docs to 20261226-110503-c8143547c
  body: |-
    **1 check passed.**

    - **Warning**: it has no working /bin/sh, so its packages are unknown

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_docs` | `20261226-110503-c8143547c` | it has no pin yet | 183 B | 183 B |

    ### ci\_docs

    none → `127.0.0.1:29011/acme/ci-docs:20261226-110503-c8143547c@sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"ci_docs":"3c1eaa1e15376c00"},"state":"33ebaaa29603635c","unfinished":false} -->
  head: pinbot/bump
  base: main
  head_sha: b867c89a9f9ccd8c409269ee2fcf4499d4a6d167
  base_sha: c8143547ccb7092d15882bd087e0da0c4c4e3db0
  html_url: http://127.0.0.1:38385/acme/widgets/pull/4
  state: closed
  merge_commit_sha: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798283107.8771923
  closed_at: 1798283107.968918
- number: 5
  title: Bump ci_gpu to 20261226-110508-d82e70bb1
  body: |-
    **2 checks passed.** 1 test passed, and none newly fails.

    - **New major versions**: `libgpu` 1.0 → 2.0
    - **Measured**: `unit` seconds 3 (pinned 3, limit \<= 2x)

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `ci_gpu` | `20261226-110508-d82e70bb1` | images/ci\_gpu/installed changed | 1.1 MB (+0 B) | 182 B |

    ### ci\_gpu

    `20261226-110441-9736adeb9` → `127.0.0.1:29011/acme/ci-gpu:20261226-110508-d82e70bb1@sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4`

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

    <!-- pinbot {"version":1,"keys":{"ci_gpu":"ce9a3ce30095aa9b"},"state":"df32027e989ec550","unfinished":false} -->
  head: pinbot/bump
  base: main
  head_sha: 628d3c9109c53700bfd4632797d9b8bbede585aa
  base_sha: d82e70bb1f4011a88d966e0f6402a4a524a77e08
  html_url: http://127.0.0.1:38385/acme/widgets/pull/5
  state: open
  merge_commit_sha: null
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798283114.8230393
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
  author A maintainer <maintainer@example.com> 1798283081 +0000
  committer A maintainer <maintainer@example.com> 1798283081 +0000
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
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261226-110441-9736adeb9@sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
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
  author A maintainer <maintainer@example.com> 1798283091 +0000
  committer A maintainer <maintainer@example.com> 1798283091 +0000
  data 808
  Bump ci_cpu, ci_gpu and ci_lint

  ci_cpu: it has no pin yet
  ci_gpu: it has no pin yet
  ci_lint: it has no pin yet

  Pinbot-Move: ci_cpu - 127.0.0.1:29011/acme/ci-cpu:20261226-110441-9736adeb9@sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8 e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce
  Pinbot-Move: ci_gpu - 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08 bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b
  Pinbot-Move: ci_lint - 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee 91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71
  Pinbot-Tree: 2fb11ad2f1b45904543d956aef5528397391a062
  from :11
  M 100644 :12 ci/docker-images.ini

  commit refs/heads/pinbot/rollback-ci_lint
  mark :14
  author GitHub <noreply@github.invalid> 1798283091 +0000
  committer GitHub <noreply@github.invalid> 1798283091 +0000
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
  author A maintainer <maintainer@example.com> 1798283091 +0000
  committer A maintainer <maintainer@example.com> 1798283091 +0000
  data 26
  Update ci_cpu and ci_lint
  from :14
  M 100644 :15 images/ci_cpu/installed
  M 100644 :16 images/ci_lint/installed

  blob
  mark :18
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261226-110452-514659182@sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9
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
  author A maintainer <maintainer@example.com> 1798283100 +0000
  committer A maintainer <maintainer@example.com> 1798283100 +0000
  data 839
  Bump ci_cpu and ci_lint

  ci_cpu: images/ci_cpu/installed changed
  ci_lint: images/ci_lint/installed changed

  Pinbot-Move: ci_cpu 127.0.0.1:29011/acme/ci-cpu:20261226-110441-9736adeb9@sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b 28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c
  Pinbot-Move: ci_lint 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee 127.0.0.1:29011/acme/ci-lint:20261226-110452-514659182@sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9 580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97
  Pinbot-Tree: 18d26f40a68c38be605989c06085d1fc60f04db1
  from :17
  M 100644 :18 ci/docker-images.ini

  commit refs/heads/pinbot/rollback-ci_lint
  mark :20
  author GitHub <noreply@github.invalid> 1798283101 +0000
  committer GitHub <noreply@github.invalid> 1798283101 +0000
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
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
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
  author A maintainer <maintainer@example.com> 1798283102 +0000
  committer A maintainer <maintainer@example.com> 1798283102 +0000
  data 404
  Roll back ci_lint to 20261226-110441-9736adeb9

  Pinbot-Rollback: ci_lint
  Pinbot-Move: ci_lint 127.0.0.1:29011/acme/ci-lint:20261226-110452-514659182@sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee -
  Pinbot-Tree: f023890f13502fde1bb0d8fcb73d517e1eb53754
  from :20
  M 100644 :21 ci/docker-images.ini

  commit refs/heads/main
  mark :23
  author GitHub <noreply@github.invalid> 1798283102 +0000
  committer GitHub <noreply@github.invalid> 1798283102 +0000
  data 104
  Merge pull request #3 from acme/pinbot/rollback-ci_lint

  Roll back ci_lint to 20261226-110441-9736adeb9
  from :20
  merge :22
  M 100644 :21 ci/docker-images.ini

  blob
  mark :24
  data 1312
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
  ci_docs: 127.0.0.1:29011/acme/ci-docs:20261226-110503-c8143547c@sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f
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
  author A maintainer <maintainer@example.com> 1798283107 +0000
  committer A maintainer <maintainer@example.com> 1798283107 +0000
  data 340
  Bump ci_docs to 20261226-110503-c8143547c

  ci_docs: it has no pin yet

  Pinbot-Move: ci_docs - 127.0.0.1:29011/acme/ci-docs:20261226-110503-c8143547c@sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f 3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7
  Pinbot-Tree: 6c2df7200b3ccc823095355f743cfb8b0d3fd682
  from :23
  M 100644 :24 ci/docker-images.ini

  blob
  mark :26
  data 16
  P:libgpu
  V:2.0


  commit refs/heads/main
  mark :27
  author A maintainer <maintainer@example.com> 1798283107 +0000
  committer A maintainer <maintainer@example.com> 1798283107 +0000
  data 14
  Update ci_gpu
  from :23
  M 100644 :26 images/ci_gpu/installed

  blob
  mark :28
  data 1185
  [pins]
  ci_cpu: 127.0.0.1:29011/acme/ci-cpu:20261226-110452-514659182@sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
  ci_gpu: 127.0.0.1:29011/acme/ci-gpu:20261226-110508-d82e70bb1@sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4
  ci_lint: 127.0.0.1:29011/acme/ci-lint:20261226-110441-9736adeb9@sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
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
  author A maintainer <maintainer@example.com> 1798283114 +0000
  committer A maintainer <maintainer@example.com> 1798283114 +0000
  data 474
  Bump ci_gpu to 20261226-110508-d82e70bb1

  ci_gpu: images/ci_gpu/installed changed

  Pinbot-Move: ci_gpu 127.0.0.1:29011/acme/ci-gpu:20261226-110441-9736adeb9@sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08 127.0.0.1:29011/acme/ci-gpu:20261226-110508-d82e70bb1@sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4 ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873
  Pinbot-Tree: adefe2c74bf6859aba6815bd827babf18dd10363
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
      20261226-110441-9736adeb9: sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8
      20261226-110452-514659182: sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
      cache-b09ba05836fa-linux-amd64: sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244
      evidence-0c9f525b07295baf411665721f30fa3b4df9318c-1760b6807a5ba19a5adb558e8fa431dc11756977: sha256:0e71e64fa71bf69aea67f54ed2a4f049faa26f8b5b18b848be620d11137f98fb
      evidence-0c9f525b07295baf411665721f30fa3b4df9318c-75d6996163aa7cae5cef61c75514c3cb15874713: sha256:f5250bf6bfccaf1a4bb795fa8618e4159dadf29a8e8642e079a304f9c7c45907
      evidence-f71fb5ff8fd769fcfbd85d19264a84597e0e4d73-3ed637635bdb69c5e3d4f47accd14a0864e23e1b: sha256:ac58d9e6fafdfc815d9bb3cb75acf03df730b317ed0220f8a3b0a4367f6e0567
      evidence-f71fb5ff8fd769fcfbd85d19264a84597e0e4d73-a2213bf41004a1818c1054c406cad5eab9a4d5a8: sha256:a3e5d4193b7e092eec39269394009bf63fdba15dc86ebc70b3d18572c29f9914
      fp-28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c-linux-amd64: sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244
      fp-e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce-linux-amd64: sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8
    acme/staging/ci_gpu:
      20261226-110441-9736adeb9: sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
      20261226-110508-d82e70bb1: sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4
      cache-ccefc90ab766-linux-amd64: sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827
      evidence-b5d1309c02227eb84bd29a7934f264d1ff37f188-3ed637635bdb69c5e3d4f47accd14a0864e23e1b: sha256:3e773d56cad4413839dbeeaa0573911c7bf0878dfb5439683e3194e8d26ab33a
      evidence-b5d1309c02227eb84bd29a7934f264d1ff37f188-6fd9def3727786820371dced3f8b906cbf78e55d: sha256:bf20097c5c97b352adb230b5779268dbea0e13c4e265ae4d95852c3faf09330b
      evidence-db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc-4f5f692ac5f0f37c1fdddcc3a4e5e84af7cb9755: sha256:4bf285062fbab2304111fd3d0714f5dca2043ebc2a66e23387c754501e8dcf04
      evidence-db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc-ff414f7770e89d096ec055265ff515c35486de38: sha256:7c88741bb59bff5d79d39f35fdf570ef80ee9e57bf06112438a353e934287ea2
      fp-bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b-linux-amd64: sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b
      fp-ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873-linux-amd64: sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827
    acme/staging/ci_lint:
      20261226-110441-9736adeb9: sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
      20261226-110452-514659182: sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9
      cache-a6b8e820624d-linux-amd64: sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535
      cache-a6b8e820624d-linux-arm64: sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a
      evidence-5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b0-c1ed459e3980d23c595ac55968bb851f2f294c4e: sha256:8bf2eeacbf0f3953a09f3f83e448d3519558ac996a62a83e415d0bccfc7032bd
      evidence-6e3975c37f962d0d2c9463216dfa6c6cb6d5c953-667332b76c8df9ab692061b96c1789937bd2ae56: sha256:808c33c8abd932b47a94a0bc135800192ba747f9d530c4a1067b6e8de084a676
      evidence-a1629b621eef76ab36f92ed6e00f750dbd4af556-3ed637635bdb69c5e3d4f47accd14a0864e23e1b: sha256:f0fcea40ec53d14644784f1ddf8f1080ca3fce9ef333a1c4e9f4b702701d39a9
      evidence-e5495d7819bd97281ff8afcc612b61825df2ee5e-5f15e893cc411b6f9111510311d88ba6a499a089: sha256:830a97b35218b87510c28976c1c2d5ef708cd6b38e36f8ec4f4d8d64ae424d2c
      fp-580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97-linux-amd64: sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535
      fp-580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97-linux-arm64: sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a
      fp-91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71-linux-amd64: sha256:a1629b621eef76ab36f92ed6e00f750dbd4af5561655808c4f9ef6751babe27a
      fp-91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71-linux-arm64: sha256:6e3975c37f962d0d2c9463216dfa6c6cb6d5c9531e1d72e9533099f801ca4ddc
    acme/staging/ci_docs:
      20261226-110503-c8143547c: sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f
      cache-7cf2d1b85137-linux-amd64: sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78
      evidence-b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a3-3ed637635bdb69c5e3d4f47accd14a0864e23e1b: sha256:39a87c2f861ce3ac4173e9211e82b8e711d2f0274caceb797bc741f08db69813
      fp-3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7-linux-amd64: sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78
    acme/staging/ci_data:
      20261226-110515-d82e70bb1: sha256:d42260cf3748baed197f9b7f2343f73830da51c78be0eac86ad6c0946c3f449e
      cache-f5543317018b-linux-amd64: sha256:2469ba69e84d506a1ba86936016fa3e71fb997a5d72d1f3957a9f87f7eb1cfa9
      evidence-2469ba69e84d506a1ba86936016fa3e71fb997a5-3ed637635bdb69c5e3d4f47accd14a0864e23e1b: sha256:14b7062c00b52541ae34431df69f84429268de6bc59c57f896c1cc5b95459668
      fp-d44bd8543ba7e7bf1d2bf42316ca25ef867e8efc24eff32c77e7e1421952476a-linux-amd64: sha256:2469ba69e84d506a1ba86936016fa3e71fb997a5d72d1f3957a9f87f7eb1cfa9
    acme/staging/ci_large:
      20261226-110515-d82e70bb1: sha256:071185cbadb38d8385a5925d81fc0561bfed50d7c7a5e8247f81e10bfe5d5188
      cache-496beff47fe0-linux-amd64: sha256:dbefc1b5a860e74dbd9bb9c8b1bba20029add8052ffde410e48ba62d3078375c
      evidence-dbefc1b5a860e74dbd9bb9c8b1bba20029add805-055e159c805dae14daf96515d9bf9537b0fc5e3d: sha256:3c371da26711a9749c120c2fe7699036e4c354d9a38338d450e5dbabd15aa9f0
      fp-d4aa51633ad6c8030043a39bb3578e8dc4ca13d6562c7fcb18b19409aaa4391a-linux-amd64: sha256:dbefc1b5a860e74dbd9bb9c8b1bba20029add8052ffde410e48ba62d3078375c
    acme/ci-cpu:
      20261226-110441-9736adeb9: sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8
      20261226-110452-514659182: sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b
      summary-155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b: sha256:aaa1874a6803bdd7d36dc4d14155b39fccd6a188112cbf9c281197048b365107
      summary-aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8: sha256:3f7a0c61b9b127dd998dc160607ba0a2d0acc4c80034cf9fbf5d6ec15ae5d6b3
    acme/ci-gpu:
      20261226-110441-9736adeb9: sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08
      20261226-110508-d82e70bb1: sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4
      summary-5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4: sha256:8283128fc385f1c55803595cf2499d032587c2223e5323a1b077d4bd98bcd47f
      summary-65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08: sha256:0f92fb9df045f79e03524847bcbd8fab69316ae59bae2b836374f721fcd54350
    acme/ci-lint:
      20261226-110441-9736adeb9: sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee
      summary-3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee: sha256:bfc39447db628955ece9734d3c5461eb2782bdc9044a4a7716ae3fcdb125aff1
      summary-971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9: sha256:aa34d03cb48fb2213a0f325dbc208a4e3bbebd93ddff1b1c698a20f6ef3d03e3
    acme/ci-docs:
      20261226-110503-c8143547c: sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f
      summary-4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f: sha256:a358a8c2fb8dd63ee321f01227fe39c2e61bc050d5fc233d219d1739da3ed72c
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
    sha256:ee63889efd19fbacda5788ee1f002c9a5fd8bbb644adffe5c6925652b2194057: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"e2d3add12b430a5e38bd1d9dcb04e7bd882d01dbdb8393b954212c649488c0ce","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_cpu/Dockerfile\":\"c489cf1a3630ab10\",\"images/ci_cpu/installed\":\"e828ea134fa8ec3c\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_cpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110441-9736adeb9","org.opencontainers.image.created":"2026-12-26T11:04:41Z","org.opencontainers.image.revision":"9736adeb9d99ad90d949fd2d17a79f2478a28479","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_cpu","org.opencontainers.image.version":"20261226-110441-9736adeb9"}},"created":"2026-12-26T11:04:44.370083694Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-26T11:04:44.370083694Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjhmYThkMzdlOGRlYTljNjBkN2RmMTlkYzUxNDAwMThhM2I5MGRiNzZjNmQzZTA0YzkzYmY0NWI4MjZmMGQ0MTcifSx7ImRpZ2VzdCI6InNoYTI1NjphMzMwM2ZjMGYyY2JhYTI3MWI5MjdiZDM1ZWM1YjA4NzI4YzBkMDEwOTY5YmVhNmYyNzY1ZGFkMThjMjU0MmU2In0seyJsYXllcnMiOlt7ImxheWVyIjoxLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTI2VDExOjA0OjQ0LjM3Nzg3NTEyNFoifV0sImRpZ2VzdCI6InNoYTI1NjpiM2RmNzA0ZWM1ZWJkMTUwYjI5ODNkYzUwZmYxMmJhNzYxMDQ5YThmYTBjY2E4MjdiNDlkZjlmMWM2OTJmMDUwIiwiaW5wdXRzIjpbW3sibGluayI6MH0seyJsaW5rIjoxfV0sW3sibGluayI6M31dXX0seyJkaWdlc3QiOiJzaGEyNTY6YmU1ZDAyNThmNDA1ZjhlMmM5YThjYjBjM2NlZTUxNzA1N2M5MGQwMWRlZjNmMjUzYzc5NjgwMmM4ZGU0OWQ2OCJ9XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:4d007a43efe4794e203c8f8db7fd1be7260f50d5ab6a5d886f4d2fb6240d2658"]}}'
    sha256:14b7c01e241a19f55945aeeb89c598b40ef47913729444eed0901c3a35177bf0: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT5NpoKdw5b6xLopBim3vL0UDojsxpcq8LD5JIJB5/NgH
      Q5kBAC9CuPOayyIWy9azF3YEBiqmUtIDOZnHqb0SkPafkj6S8kdY/LfD2WzMv3in/tf03wWzIf/M
      tfZ/1f53wfSXcWpjPHXp7lssA6mdexvRI4Hq2b8lsIVUVEL9Z/e/b2IfjsNcHBreoSjSuaIoivLf
      3AYAwEcJtQAOAAA=
    sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2017,
            "digest": "sha256:ee63889efd19fbacda5788ee1f002c9a5fd8bbb644adffe5c6925652b2194057"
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
               "digest": "sha256:14b7c01e241a19f55945aeeb89c598b40ef47913729444eed0901c3a35177bf0"
            }
         ]
      }
    sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8: '{"manifests":[{"digest":"sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:f2795de65ee18207f280b1c615709ab1599dd2a8652ac65129fd3fd5522ca854: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"28028999f38f47535c83e78eb7aaeffb1ac7e14b02c2bc1079295338f632fa8c","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_cpu/Dockerfile\":\"c489cf1a3630ab10\",\"images/ci_cpu/installed\":\"949bd5f7b97fce03\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_cpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110452-514659182","org.opencontainers.image.created":"2026-12-26T11:04:52Z","org.opencontainers.image.revision":"5146591829ccddbd80896383bb0dae9c98ca222d","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_cpu","org.opencontainers.image.version":"20261226-110452-514659182"}},"created":"2026-12-26T11:04:55.809715446Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-26T11:04:55.809715446Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjQ3YTZiNDNlMzVjMzQ2YzU5NWMxMjFlZTZjNjc4OWVkNDkzZDVmMTE3MGZmZDA1M2ZiODg4OGM2YjYyY2VmNmEifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNDo1NS44MTkzOTAyMThaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNkZjcwNGVjNWViZDE1MGIyOTgzZGM1MGZmMTJiYTc2MTA0OWE4ZmEwY2NhODI3YjQ5ZGY5ZjFjNjkyZjA1MCIsImlucHV0cyI6W1t7ImxpbmsiOjJ9XSxbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:191bc0542adf497e09d7bcd4235bdcf591ac230eb0678269a8bb5c4062e8457f"]}}'
    sha256:02dc6e8579f16c3884c9d3fbc673b25f9b1531a1e19fba3b5a8d14791dcc90de: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT9pJoKdw5b6xLopBim3vL0UDojsxpcq8LD5JIJB5/NgH
      Q5kBAC9CuPOayyKWiivPXqwnMGCFSkkP5GQep/ZKQNp/SvpIyh9h8d8OZ7Mx/w5Q/2v674LZkH9m
      p/1ftf9dMP1lnNoYT126+xbLQFxdv43okYB99u8IXEEclVD/2f3vm9iH4zAXh8buUBTpXFEURflv
      bgMA4JwPBwAOAAA=
    sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2001,
            "digest": "sha256:f2795de65ee18207f280b1c615709ab1599dd2a8652ac65129fd3fd5522ca854"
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
               "digest": "sha256:02dc6e8579f16c3884c9d3fbc673b25f9b1531a1e19fba3b5a8d14791dcc90de"
            }
         ]
      }
    sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b: '{"manifests":[{"digest":"sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a: '{}'
    sha256:ece890d3127e255c42c3b51c99fa00f35a983df98fdd22528cf782574e91bbdc: '{"check": "unit", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {"passed": 1}, "digest": "sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:0e71e64fa71bf69aea67f54ed2a4f049faa26f8b5b18b848be620d11137f98fb: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:ece890d3127e255c42c3b51c99fa00f35a983df98fdd22528cf782574e91bbdc","mediaType":"application/vnd.pinbot.evidence.v1+json","size":446}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:4837d68f913705f18178cbbd8350471132921885b64ee4c4e08e2be851235c2f: '{"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244", "inventory": {"apk": {"libcpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libcpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:f5250bf6bfccaf1a4bb795fa8618e4159dadf29a8e8642e079a304f9c7c45907: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:4837d68f913705f18178cbbd8350471132921885b64ee4c4e08e2be851235c2f","mediaType":"application/vnd.pinbot.evidence.v1+json","size":482}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:7969ef50d441dd61821ebda25901864227e0bf587719128f210a44fece528668: '{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8", "inventory": {"apk": {"libcpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:ac58d9e6fafdfc815d9bb3cb75acf03df730b317ed0220f8a3b0a4367f6e0567: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:7969ef50d441dd61821ebda25901864227e0bf587719128f210a44fece528668","mediaType":"application/vnd.pinbot.evidence.v1+json","size":443}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:ce4b944804ebf6bd06eec1aaa3748d6246490fc6d521ab7d9521e78a38b2fac2: '{"check": "unit", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {"passed": 1}, "digest": "sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}'
    sha256:a3e5d4193b7e092eec39269394009bf63fdba15dc86ebc70b3d18572c29f9914: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:ce4b944804ebf6bd06eec1aaa3748d6246490fc6d521ab7d9521e78a38b2fac2","mediaType":"application/vnd.pinbot.evidence.v1+json","size":487}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:4b91ad22cf0b7cde5892f0f4931a33494fe1697584fb66d9cb88479dd3bd1ddf: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"bb963194104e35e431bf9723f9b4223a0323e5f5e3892851ae0db28e62246e1b","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_gpu/Dockerfile\":\"473a4ed265390f38\",\"images/ci_gpu/installed\":\"0740c78fcc89271f\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_gpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110441-9736adeb9","org.opencontainers.image.created":"2026-12-26T11:04:41Z","org.opencontainers.image.revision":"9736adeb9d99ad90d949fd2d17a79f2478a28479","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_gpu","org.opencontainers.image.version":"20261226-110441-9736adeb9"}},"created":"2026-12-26T11:04:44.377789704Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-26T11:04:44.377789704Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjAwOWY2ZmQ5YTIyODg0MWFmNWRiZDRhNTIxMGZjZmI3ZWNkODIxODgwMTQyNDUzOTc5YzlkY2JhMmVlMDBjNzEifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNDo0NC4zODcyNjM0NTlaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNkZjcwNGVjNWViZDE1MGIyOTgzZGM1MGZmMTJiYTc2MTA0OWE4ZmEwY2NhODI3YjQ5ZGY5ZjFjNjkyZjA1MCIsImlucHV0cyI6W1t7ImxpbmsiOjF9LHsibGluayI6Mn1dLFt7ImxpbmsiOjB9XV19XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:abbfc543aa02e4e1637a1db6b76889fddbce63f4db9b60eff43bc79ea95ae716"]}}'
    sha256:b6ad72552b24adab51114ccb19d2897f0de01b940d3875dda75692bda50eba1a: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT5NpoKdw5b6hIsUgxbb3l6IB0Z2YUmVeFp8kEMg8fuyD
      ocwAgBch3HnNZRGLZevZCzsCAxVTKemBnMzj1F4JSPtPSR9J+SMs/tvhbDbmX7xT/2v674LZkH/m
      Wvu/av+7YPrLOLUxHrt09y2WgdTOvY3okUD17N8S2EIqKqH+s/vfN7EPp2EuDg3vUBTpXFEURflv
      bgMAHRnPCAAOAAA=
    sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2017,
            "digest": "sha256:4b91ad22cf0b7cde5892f0f4931a33494fe1697584fb66d9cb88479dd3bd1ddf"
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
               "digest": "sha256:b6ad72552b24adab51114ccb19d2897f0de01b940d3875dda75692bda50eba1a"
            }
         ]
      }
    sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08: '{"manifests":[{"digest":"sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:e2c7d00ec120555d9e97faa817f3dd3257c7d7c2af415b6704b15af7e8f5eebe: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"ce9a3ce30095aa9b20fb3c21bfeef9176482f86157ad50aa6169fd5005013873","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_gpu/Dockerfile\":\"473a4ed265390f38\",\"images/ci_gpu/installed\":\"9162b5d13ec708ba\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"images/ci_gpu\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110508-d82e70bb1","org.opencontainers.image.created":"2026-12-26T11:05:08Z","org.opencontainers.image.revision":"d82e70bb1f4011a88d966e0f6402a4a524a77e08","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_gpu","org.opencontainers.image.version":"20261226-110508-d82e70bb1"}},"created":"2026-12-26T11:05:11.200842054Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-26T11:05:11.200842054Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjdiYzg2ZTcyNGE4MzFmMTgyYzY2NjdkN2E3YjNlMGQyMzFmM2EwNWY2Mjk2NTdlMjI2YjQwMTY4NGFkOGEzMTQifSx7ImRpZ2VzdCI6InNoYTI1Njo4ZmE4ZDM3ZThkZWE5YzYwZDdkZjE5ZGM1MTQwMDE4YTNiOTBkYjc2YzZkM2UwNGM5M2JmNDViODI2ZjBkNDE3In0seyJkaWdlc3QiOiJzaGEyNTY6YTMzMDNmYzBmMmNiYWEyNzFiOTI3YmQzNWVjNWIwODcyOGMwZDAxMDk2OWJlYTZmMjc2NWRhZDE4YzI1NDJlNiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNToxMS4yMDQ1NDc5MTNaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNkZjcwNGVjNWViZDE1MGIyOTgzZGM1MGZmMTJiYTc2MTA0OWE4ZmEwY2NhODI3YjQ5ZGY5ZjFjNjkyZjA1MCIsImlucHV0cyI6W1t7ImxpbmsiOjJ9XSxbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:b17ad87f1ceac269ce8410d11846c4acc0ed7bfe43c42e8b3fb43fc20d1c474d"]}}'
    sha256:fd4f8e1d04cb0560a266d1ebdd94f9cb99e4284f843b05a9deeec99e1a7c9f48: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT9ok0FO4ct9QkWKQYtv7S9EB0Z2YUmVeFp8kEMg8fuqj
      ocwAQHCOcOc1l0XsKq4CB1cHAgM2UOnkgZzM49ReCZD9p8hHJH+ExX87nM3G/HtY9b+m/y6aDfln
      9tr/VfvfRdNfxqlN6djJ3bdYBuLr+m1EjwTss39P4AoeVEL9Z/e/b1IfT8NcHBq7Q1HIuaIoivLf
      3AYAQKqESQAOAAA=
    sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2001,
            "digest": "sha256:e2c7d00ec120555d9e97faa817f3dd3257c7d7c2af415b6704b15af7e8f5eebe"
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
               "digest": "sha256:fd4f8e1d04cb0560a266d1ebdd94f9cb99e4284f843b05a9deeec99e1a7c9f48"
            }
         ]
      }
    sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4: '{"manifests":[{"digest":"sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":735}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:2d90599bdc213ff1ec4db72a2811c69c58134aeee8431c605afb81870620d0fc: '{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b", "inventory": {"apk": {"libgpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:3e773d56cad4413839dbeeaa0573911c7bf0878dfb5439683e3194e8d26ab33a: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:2d90599bdc213ff1ec4db72a2811c69c58134aeee8431c605afb81870620d0fc","mediaType":"application/vnd.pinbot.evidence.v1+json","size":443}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:139da879101a222b2b0a10ac3f0c4dc3de96727ce2febf59a1d771362d37556e: '{"check": "unit", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {"passed": 1}, "digest": "sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}'
    sha256:bf20097c5c97b352adb230b5779268dbea0e13c4e265ae4d95852c3faf09330b: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:139da879101a222b2b0a10ac3f0c4dc3de96727ce2febf59a1d771362d37556e","mediaType":"application/vnd.pinbot.evidence.v1+json","size":487}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:47e32b767b3663d44bfb18b29cd91a26c6918176bc51cad01037e58560304658: '{"check": "built-in gates", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {}, "digest": "sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827", "inventory": {"apk": {"libgpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libgpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:4bf285062fbab2304111fd3d0714f5dca2043ebc2a66e23387c754501e8dcf04: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:47e32b767b3663d44bfb18b29cd91a26c6918176bc51cad01037e58560304658","mediaType":"application/vnd.pinbot.evidence.v1+json","size":482}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:1e396137d0a37d76b82188e3ebeaa600ea20e325e429e2be70641a88b3085a31: '{"check": "unit", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {"passed": 1}, "digest": "sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": [], "where": "native"}'
    sha256:7c88741bb59bff5d79d39f35fdf570ef80ee9e57bf06112438a353e934287ea2: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:1e396137d0a37d76b82188e3ebeaa600ea20e325e429e2be70641a88b3085a31","mediaType":"application/vnd.pinbot.evidence.v1+json","size":446}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:c6546b32ca4baa37aabd66991e0813ea1958bfe8d5616349f745e607213534ef: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"b1fee79efedd3154\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110441-9736adeb9","org.opencontainers.image.created":"2026-12-26T11:04:41Z","org.opencontainers.image.revision":"9736adeb9d99ad90d949fd2d17a79f2478a28479","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261226-110441-9736adeb9"}},"created":"2026-12-26T11:04:45.633647654Z","history":[{"created":"2026-12-26T11:04:45.633647654Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjE0NThlMWEyNmZlMGJlMTE1MjJlMTNiNDA5MTc3MTI4ZGJlMDViNzZjZjllZmQxOGQ1MjIxZTUyYTRmOGE0MjgifSx7ImxheWVycyI6W3sibGF5ZXIiOjAsImNyZWF0ZWRBdCI6IjIwMjYtMTItMjZUMTE6MDQ6NDUuNjQwMzgxOTIxWiJ9XSwiZGlnZXN0Ijoic2hhMjU2OjM0NDNjMTg1Mzc3ZjFmNjFkMmVhYjNjM2YyOTIwMWJkYzhhNjI3N2M5MzEzY2VlYTc4ODM0MGNkYjU0N2FlMzMiLCJpbnB1dHMiOltbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:9c29f4f2276a57b1e499fd1487fa3a9e95e8f17455a4c57308a7e3e207d7229c"]}}'
    sha256:b82e9af84fd8f3cc0f0507d7801739e58b2010827e3e29b5704b759113a56e57: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT9tpoKdw5b6hLoKhiK33l6KzqTsxpcq8LD5hIJB5/BSD
      o8wAgBchPFnncoil5tqzFxYCA1VFpegDOblPc38jQO+foh/R/BEW//314nbmX7yY/y39D8HtyD9z
      a/3ftP9DcHGc5j6l86Czb7EspG2atxW9Eqh45b+GCJUw/9n9H7sUQ4rjXJw6PqAodGAYhmH8NY8B
      AObTY9UADgAA
    sha256:a1629b621eef76ab36f92ed6e00f750dbd4af5561655808c4f9ef6751babe27a: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1550,
            "digest": "sha256:c6546b32ca4baa37aabd66991e0813ea1958bfe8d5616349f745e607213534ef"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 180,
               "digest": "sha256:b82e9af84fd8f3cc0f0507d7801739e58b2010827e3e29b5704b759113a56e57"
            }
         ]
      }
    sha256:df9c4716c04b7bbaba5937749b64be7bce273d033f3ebf3d91da996665b1a8fb: '{"architecture":"arm64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"91dadca12b200e4743a3ecbf6f4a01ca9443e1f47bf5ef7b54379e9d6326dc71","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"b1fee79efedd3154\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110441-9736adeb9","org.opencontainers.image.created":"2026-12-26T11:04:41Z","org.opencontainers.image.revision":"9736adeb9d99ad90d949fd2d17a79f2478a28479","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261226-110441-9736adeb9"}},"created":"2026-12-26T11:04:45.633647654Z","history":[{"created":"2026-12-26T11:04:45.633647654Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjE0NThlMWEyNmZlMGJlMTE1MjJlMTNiNDA5MTc3MTI4ZGJlMDViNzZjZjllZmQxOGQ1MjIxZTUyYTRmOGE0MjgifSx7ImxheWVycyI6W3sibGF5ZXIiOjAsImNyZWF0ZWRBdCI6IjIwMjYtMTItMjZUMTE6MDQ6NDUuNjQwMzgxOTIxWiJ9XSwiZGlnZXN0Ijoic2hhMjU2OjM0NDNjMTg1Mzc3ZjFmNjFkMmVhYjNjM2YyOTIwMWJkYzhhNjI3N2M5MzEzY2VlYTc4ODM0MGNkYjU0N2FlMzMiLCJpbnB1dHMiOltbeyJsaW5rIjowfV1dfV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:9c29f4f2276a57b1e499fd1487fa3a9e95e8f17455a4c57308a7e3e207d7229c"]}}'
    sha256:6e3975c37f962d0d2c9463216dfa6c6cb6d5c9531e1d72e9533099f801ca4ddc: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1550,
            "digest": "sha256:df9c4716c04b7bbaba5937749b64be7bce273d033f3ebf3d91da996665b1a8fb"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 180,
               "digest": "sha256:b82e9af84fd8f3cc0f0507d7801739e58b2010827e3e29b5704b759113a56e57"
            }
         ]
      }
    sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee: '{"manifests":[{"digest":"sha256:a1629b621eef76ab36f92ed6e00f750dbd4af5561655808c4f9ef6751babe27a","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524},{"digest":"sha256:6e3975c37f962d0d2c9463216dfa6c6cb6d5c9531e1d72e9533099f801ca4ddc","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"arm64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:5d65d12592091e86d6e57f012e1f5b63414b38ef829d292ad95c290dc4952c97: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"9d899a85e62a9a34\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110452-514659182","org.opencontainers.image.created":"2026-12-26T11:04:52Z","org.opencontainers.image.revision":"5146591829ccddbd80896383bb0dae9c98ca222d","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261226-110452-514659182"}},"created":"2026-12-26T11:04:55.411449205Z","history":[{"created":"2026-12-26T11:04:55.411449205Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNDo1NS40MTgzNjEwMzVaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OjVhZjYwZjAyNDNkZTVmY2RhYjA0YWEyM2NmZWFkNTVmODZhNjQwMDRiMGM2MDg5NjM4ODliZDAyYjE4M2QzYjkifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:ee4152944a1b5dc96af1c1d3402f0324af9c730e742921827f9a82ce6a86e022"]}}'
    sha256:57671edfbf74905dbcc55dd088301de82cc839e54c831e534b420c8300fd63da: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT9pJoKdw5b6hLoKhiK33l6IB0Z2YUmVeFp8wEMg8forB
      UGEAwIsQ7rzmcoil4cazF+sJDFihWvIDJblOc38hIN8/JX8k54+w+O/PJ7Mx/w5Q/2v6H4LZkH9m
      p/1ftf9DMHGc5j6l45Bn32JZiGvbtxU9ErD85N8RuIF4qqH+i/vfdymGFMe5OnR2h6rKA0VRFOWv
      uQ0A8fQPtQAOAAA=
    sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1550,
            "digest": "sha256:5d65d12592091e86d6e57f012e1f5b63414b38ef829d292ad95c290dc4952c97"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 182,
               "digest": "sha256:57671edfbf74905dbcc55dd088301de82cc839e54c831e534b420c8300fd63da"
            }
         ]
      }
    sha256:0665b7317b1d6c39caeba4cb05db485f9fd474a5c882850ef46dd8339912aa5a: '{"architecture":"arm64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"580a9b8f75070409a4705146f6394b26ef6d9c8b2276175f001d05ecd49afe97","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_lint/Dockerfile\":\"541ecc7e4352bdd3\",\"images/ci_lint/installed\":\"9d899a85e62a9a34\"},\"settings\":{\"context\":\"images/ci_lint\",\"platforms\":\"linux/amd64, linux/arm64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110452-514659182","org.opencontainers.image.created":"2026-12-26T11:04:52Z","org.opencontainers.image.revision":"5146591829ccddbd80896383bb0dae9c98ca222d","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_lint","org.opencontainers.image.version":"20261226-110452-514659182"}},"created":"2026-12-26T11:04:55.411449205Z","history":[{"created":"2026-12-26T11:04:55.411449205Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNDo1NS40MTgzNjEwMzVaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OjVhZjYwZjAyNDNkZTVmY2RhYjA0YWEyM2NmZWFkNTVmODZhNjQwMDRiMGM2MDg5NjM4ODliZDAyYjE4M2QzYjkifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:ee4152944a1b5dc96af1c1d3402f0324af9c730e742921827f9a82ce6a86e022"]}}'
    sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1550,
            "digest": "sha256:0665b7317b1d6c39caeba4cb05db485f9fd474a5c882850ef46dd8339912aa5a"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 182,
               "digest": "sha256:57671edfbf74905dbcc55dd088301de82cc839e54c831e534b420c8300fd63da"
            }
         ]
      }
    sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9: '{"manifests":[{"digest":"sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524},{"digest":"sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"arm64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:38c45a62881097ddf3d8dde9df18171f0f9d5fb4524b7c1abe2682654815457e: '{"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "result": "passed", "sizes": {"image": 182, "new": 182, "pinned": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}'
    sha256:8bf2eeacbf0f3953a09f3f83e448d3519558ac996a62a83e415d0bccfc7032bd: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:38c45a62881097ddf3d8dde9df18171f0f9d5fb4524b7c1abe2682654815457e","mediaType":"application/vnd.pinbot.evidence.v1+json","size":484}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:20557add3fca277b943180ba75402e515ada4cba95253b3556ae603d0eec5dd4: '{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:6e3975c37f962d0d2c9463216dfa6c6cb6d5c9531e1d72e9533099f801ca4ddc", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "result": "passed", "sizes": {"image": 180, "new": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}'
    sha256:808c33c8abd932b47a94a0bc135800192ba747f9d530c4a1067b6e8de084a676: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:20557add3fca277b943180ba75402e515ada4cba95253b3556ae603d0eec5dd4","mediaType":"application/vnd.pinbot.evidence.v1+json","size":469}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:a40453d7e05443a4522e9ee1eeb1e48e75490d65c3e6a07244b7a42ac465c8c8: '{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:a1629b621eef76ab36f92ed6e00f750dbd4af5561655808c4f9ef6751babe27a", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 180, "new": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:f0fcea40ec53d14644784f1ddf8f1080ca3fce9ef333a1c4e9f4b702701d39a9: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:a40453d7e05443a4522e9ee1eeb1e48e75490d65c3e6a07244b7a42ac465c8c8","mediaType":"application/vnd.pinbot.evidence.v1+json","size":467}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:8184181899b72fd4d8cf9fe79acc1919443c1465ac25724b3617a5483a0fb7ea: '{"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 182, "new": 182, "pinned": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:830a97b35218b87510c28976c1c2d5ef708cd6b38e36f8ec4f4d8d64ae424d2c: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:8184181899b72fd4d8cf9fe79acc1919443c1465ac25724b3617a5483a0fb7ea","mediaType":"application/vnd.pinbot.evidence.v1+json","size":482}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:3e7b95a9014f4c009b93353e488ae82f84826ae20368c94a7f93956b8141292e: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"3c1eaa1e15376c00b028589d41ab45d9e2b4d5686902e10e2fc5032d316200a7","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_docs/Dockerfile\":\"654d944c817122a3\",\"images/ci_docs/installed\":\"4175b8e2d75d6e1b\"},\"settings\":{\"context\":\"images/ci_docs\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110503-c8143547c","org.opencontainers.image.created":"2026-12-26T11:05:03Z","org.opencontainers.image.revision":"c8143547ccb7092d15882bd087e0da0c4c4e3db0","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_docs","org.opencontainers.image.version":"20261226-110503-c8143547c"}},"created":"2026-12-26T11:05:05.749892422Z","history":[{"created":"2026-12-26T11:05:05.749892422Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNTowNS43NTcxMTgwMTFaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmJjZjMwYjJhYmY2ODc2MmFhNTdjODE3YjFmODk1MWJkNDVlNWViOTYzYmQ2ODUxOGMzMjEyNzg5YTQ3MWZmMTUifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:8b75087d8ed4fbd15b25df98aa7ebeb517474405f28894b6ddb5780f61fb8744"]}}'
    sha256:b8ef78e31fe45a380e370fad6ee9618a668256c2fe2abdd146435384e1969359: !!binary |
      H4sIAAAAAAAA/+yUQarCMBCGZ91T9AQv/7xmGugpXLlvjItiULH1/lJ1FupObKkyXxY/YSCQ+ZjJ
      XXQ0MQAQRAg3nnM8xFJxFTiIZwID/0yl6ANTcu6H9kSA3t9FP6L5JYz+2+POLcy/BG/+5/SfoluQ
      f+ba5n/W+U/Rdft+aHPeJq19irEhtfcvLbrnddk/+q8gnkqY/8n9r5rcxXTY9MW64T8UhRYMwzCM
      n+YyAMATGTYADgAA
    sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1537,
            "digest": "sha256:3e7b95a9014f4c009b93353e488ae82f84826ae20368c94a7f93956b8141292e"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 183,
               "digest": "sha256:b8ef78e31fe45a380e370fad6ee9618a668256c2fe2abdd146435384e1969359"
            }
         ]
      }
    sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f: '{"manifests":[{"digest":"sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:e68a91f032d4e51faef88ea9aa003b62d698e2a61d5543885ce3d231e3bc4376: '{"check": "built-in gates", "commit": "c8143547ccb7092d15882bd087e0da0c4c4e3db0", "counts": {}, "digest": "sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 183, "new": 183}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:39a87c2f861ce3ac4173e9211e82b8e711d2f0274caceb797bc741f08db69813: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:e68a91f032d4e51faef88ea9aa003b62d698e2a61d5543885ce3d231e3bc4376","mediaType":"application/vnd.pinbot.evidence.v1+json","size":467}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:da08c74fb410d5ccbdf80f35bd4ce24e9e525ae6a453aa7ffe6c46d7909ae9df: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"d44bd8543ba7e7bf1d2bf42316ca25ef867e8efc24eff32c77e7e1421952476a","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_data/Dockerfile\":\"8eed2428246ebf31\",\"images/ci_data/installed\":\"e24b96a4f33ed817\"},\"settings\":{\"context\":\"images/ci_data\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110515-d82e70bb1","org.opencontainers.image.created":"2026-12-26T11:05:15Z","org.opencontainers.image.revision":"d82e70bb1f4011a88d966e0f6402a4a524a77e08","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_data","org.opencontainers.image.version":"20261226-110515-d82e70bb1"}},"created":"2026-12-26T11:05:19.162021558Z","history":[{"created":"2026-12-26T11:05:19.162021558Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNToxOS4xNzAyNTQ3NjdaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MzQ0M2MxODUzNzdmMWY2MWQyZWFiM2MzZjI5MjAxYmRjOGE2Mjc3YzkzMTNjZWVhNzg4MzQwY2RiNTQ3YWUzMyIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmY5MmI4MWUzNzJlMjkyN2E5N2VhODk2ZjZiMzAxOGJmYTQyMDRlMzVmNzRlYTM1ODVlNjVmNWE2OTUwNThlNWUifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:76b66bf0b458bcba7b40a3f996638457d0cab2ad179f5cc359b7d680ec1223fa"]}}'
    sha256:904738ac347ba975c8b3601cb51a82d2419c33e85c4a25e741c64a6739144ccd: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmj+k00FO4cp8QF8UgYuv9peiA6E5sqTIvi08YCGQev/TJ
      0cwAQBAh3HnN6RCLZx84iAQCAx5Uiz4wJ9dhjBcC9P4p+hHNH2HyH89HtzL/Lbz5X9J/Tm5F/pmD
      9X/R/ufk+tMwxlIOWWffYlpI2zRvK3oksOUn/0Jgj5aphvmf3f+uK33KcYzVvuMNqkoHhmEYxl9z
      GwDi0u6EAA4AAA==
    sha256:2469ba69e84d506a1ba86936016fa3e71fb997a5d72d1f3957a9f87f7eb1cfa9: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1537,
            "digest": "sha256:da08c74fb410d5ccbdf80f35bd4ce24e9e525ae6a453aa7ffe6c46d7909ae9df"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 181,
               "digest": "sha256:904738ac347ba975c8b3601cb51a82d2419c33e85c4a25e741c64a6739144ccd"
            }
         ]
      }
    sha256:d42260cf3748baed197f9b7f2343f73830da51c78be0eac86ad6c0946c3f449e: '{"manifests":[{"digest":"sha256:2469ba69e84d506a1ba86936016fa3e71fb997a5d72d1f3957a9f87f7eb1cfa9","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:2b7a633b684bf9ae1cccd43b9d7c9d1f98b979d7a4445d1a31a722b7afb2bdd1: '{"check": "built-in gates", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {}, "digest": "sha256:2469ba69e84d506a1ba86936016fa3e71fb997a5d72d1f3957a9f87f7eb1cfa9", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 181, "new": 181}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:14b7062c00b52541ae34431df69f84429268de6bc59c57f896c1cc5b95459668: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:2b7a633b684bf9ae1cccd43b9d7c9d1f98b979d7a4445d1a31a722b7afb2bdd1","mediaType":"application/vnd.pinbot.evidence.v1+json","size":467}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:199da68cc3c9de26bafb92aca264cb730d8b8ab5fa38877b529d2d1c40e4d205: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"d4aa51633ad6c8030043a39bb3578e8dc4ca13d6562c7fcb18b19409aaa4391a","dev.pinbot.inputs":"{\"depth\":3,\"files\":{\"images/ci_large/Dockerfile\":\"9cc63b0d05b49821\",\"images/ci_large/installed\":\"af25a624e4066aac\"},\"settings\":{\"context\":\"images/ci_large\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.stamp":"20261226-110515-d82e70bb1","org.opencontainers.image.created":"2026-12-26T11:05:15Z","org.opencontainers.image.revision":"d82e70bb1f4011a88d966e0f6402a4a524a77e08","org.opencontainers.image.source":"http://127.0.0.1:38385/acme/widgets","org.opencontainers.image.title":"ci_large","org.opencontainers.image.version":"20261226-110515-d82e70bb1"}},"created":"2026-12-26T11:05:19.170058749Z","history":[{"created":"2026-12-26T11:05:19.170058749Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNlQxMTowNToxOS4xNzc3MjI5NFoifV0sImRpZ2VzdCI6InNoYTI1NjozNDQzYzE4NTM3N2YxZjYxZDJlYWIzYzNmMjkyMDFiZGM4YTYyNzdjOTMxM2NlZWE3ODgzNDBjZGI1NDdhZTMzIiwiaW5wdXRzIjpbW3sibGluayI6MX1dXX0seyJkaWdlc3QiOiJzaGEyNTY6YmE5MWI0NTg4NjJkOWY5ODAwOGZiODhlZjBjOGExYmMyYjNlZGRhYjQ2ZmNhZWNmZGE1NDA2YTJlMjQ4ZGJkZSJ9XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:a15289412bad74248ac858a2571b8301d21a93ee1094235659b7b6bf4ae42166"]}}'
    sha256:d30a10007dd6bf603c435f863bf2283d1edb5c9125930b05ac7a6a1042d9fd28: !!binary |
      H4sIAAAAAAAA/+yTQQrCMBBFZ91T9ATmT9NpoKdw5T6hRYpBpK33l6IB0Z2YUmVeFp8wEMg8fhyC
      ocwAgBMh3HnN5RCLZevYiTgCAxZUSnogJ9dp9iMB6f4p6SMpf4TFv7+czMb8N7Dqf03/XTAb8s/s
      tP+r9r8LZjhPs4+x79LsWywLaer6bUWPBKrqyb8Q2KKpqIT6z+5/38YhRD8e++LQ8g5FkSaKoijK
      P3MbALfUu9MADgAA
    sha256:dbefc1b5a860e74dbd9bb9c8b1bba20029add8052ffde410e48ba62d3078375c: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1541,
            "digest": "sha256:199da68cc3c9de26bafb92aca264cb730d8b8ab5fa38877b529d2d1c40e4d205"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 183,
               "digest": "sha256:d30a10007dd6bf603c435f863bf2283d1edb5c9125930b05ac7a6a1042d9fd28"
            }
         ]
      }
    sha256:071185cbadb38d8385a5925d81fc0561bfed50d7c7a5e8247f81e10bfe5d5188: '{"manifests":[{"digest":"sha256:dbefc1b5a860e74dbd9bb9c8b1bba20029add8052ffde410e48ba62d3078375c","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:eafcff36650ae83f817a102816745e2cd91e3c5441dbdd63e3642c8334ffb5f5: '{"check": "built-in gates", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {}, "digest": "sha256:dbefc1b5a860e74dbd9bb9c8b1bba20029add8052ffde410e48ba62d3078375c", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": ["it is 183 B compressed, 173 B over max_size (10 B)"], "result": "failed", "sizes": {"image": 183, "new": 183}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:3c371da26711a9749c120c2fe7699036e4c354d9a38338d450e5dbabd15aa9f0: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:eafcff36650ae83f817a102816745e2cd91e3c5441dbdd63e3642c8334ffb5f5","mediaType":"application/vnd.pinbot.evidence.v1+json","size":519}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:a1ef08063f6c144ecf38ac6a67929b02387648626d7c8d6bcedf07ecc944bed4: '{"checks": [{"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244", "inventory": {"apk": {"libcpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libcpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}, {"check": "unit", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {"passed": 1}, "digest": "sha256:0c9f525b07295baf411665721f30fa3b4df9318c0fb2613111e24fe4ee08c244", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": [], "where": "native"}], "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "digest": "sha256:155c9474549522f20b52591ee7271b137acc488592bd5aa774f562724776c88b", "name": "ci_cpu", "pinned_digest": "sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8", "reasons": ["images/ci_cpu/installed changed"], "version": 1}'
    sha256:aaa1874a6803bdd7d36dc4d14155b39fccd6a188112cbf9c281197048b365107: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:a1ef08063f6c144ecf38ac6a67929b02387648626d7c8d6bcedf07ecc944bed4","mediaType":"application/vnd.pinbot.summary.v1+json","size":1255}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:fc45308cdc1b5eac50569e1b60eebc347bbb0cad75c0442b27f7981a21741472: '{"checks": [{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8", "inventory": {"apk": {"libcpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}, {"check": "unit", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {"passed": 1}, "digest": "sha256:f71fb5ff8fd769fcfbd85d19264a84597e0e4d73dfb2d3ea267c4e1514dd7ba8", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}], "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "digest": "sha256:aa84c7bbbf5cefefc9300c037910c669e04985ee3775893e331fc81999b706e8", "name": "ci_cpu", "pinned_digest": "", "reasons": ["it has no pin yet"], "version": 1}'
    sha256:3f7a0c61b9b127dd998dc160607ba0a2d0acc4c80034cf9fbf5d6ec15ae5d6b3: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:fc45308cdc1b5eac50569e1b60eebc347bbb0cad75c0442b27f7981a21741472","mediaType":"application/vnd.pinbot.summary.v1+json","size":1172}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:d6e620220e6d80e5e3a0eb38292a8321418abdb719231513163d52832453a231: '{"checks": [{"check": "built-in gates", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {}, "digest": "sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827", "inventory": {"apk": {"libgpu": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libgpu": "1.0"}}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 182, "pinned": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}, {"check": "unit", "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "counts": {"passed": 1}, "digest": "sha256:db1b0cf5b51ac0dd5dcdec9c35fce442901ffddc20f531785a92d63e83d9e827", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "pinned": 3.0, "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": [], "where": "native"}], "commit": "d82e70bb1f4011a88d966e0f6402a4a524a77e08", "digest": "sha256:5c503ed9d6f0a7c7c8207a4c6ae020dfb67254a60a4e7194c766eda2822eabd4", "name": "ci_gpu", "pinned_digest": "sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08", "reasons": ["images/ci_gpu/installed changed"], "version": 1}'
    sha256:8283128fc385f1c55803595cf2499d032587c2223e5323a1b077d4bd98bcd47f: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:d6e620220e6d80e5e3a0eb38292a8321418abdb719231513163d52832453a231","mediaType":"application/vnd.pinbot.summary.v1+json","size":1255}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:9c43a8eb71252f38d724f89451ccdbffb0758f67e402c1fc1acc9d6e8adc8b2d: '{"checks": [{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b", "inventory": {"apk": {"libgpu": "1.0"}}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 1095223, "new": 1095223}, "tests": {}, "version": 1, "warnings": [], "where": "native"}, {"check": "unit", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {"passed": 1}, "digest": "sha256:b5d1309c02227eb84bd29a7934f264d1ff37f188f96acdfda311fe7d1a51318b", "inventory": {}, "links": [], "metrics": {"seconds": {"limit": "<= 2x", "value": 3.0}}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {}, "tests": {}, "version": 1, "warnings": ["metric seconds has no pinned image to be compared with"], "where": "native"}], "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "digest": "sha256:65539271ae6d14c50fb07aff2599964114b3b7f1ea3f273fe1bbdf20ec873d08", "name": "ci_gpu", "pinned_digest": "", "reasons": ["it has no pin yet"], "version": 1}'
    sha256:0f92fb9df045f79e03524847bcbd8fab69316ae59bae2b836374f721fcd54350: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:9c43a8eb71252f38d724f89451ccdbffb0758f67e402c1fc1acc9d6e8adc8b2d","mediaType":"application/vnd.pinbot.summary.v1+json","size":1172}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:1d0d5d41ce3ad956f43e20866b154e8b1513ea6fb32604013254bb8ca1ba3d12: '{"checks": [{"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:a1629b621eef76ab36f92ed6e00f750dbd4af5561655808c4f9ef6751babe27a", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 180, "new": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}, {"check": "built-in gates", "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "counts": {}, "digest": "sha256:6e3975c37f962d0d2c9463216dfa6c6cb6d5c9531e1d72e9533099f801ca4ddc", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "result": "passed", "sizes": {"image": 180, "new": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}], "commit": "9736adeb9d99ad90d949fd2d17a79f2478a28479", "digest": "sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee", "name": "ci_lint", "pinned_digest": "", "reasons": ["it has no pin yet"], "version": 1}'
    sha256:bfc39447db628955ece9734d3c5461eb2782bdc9044a4a7716ae3fcdb125aff1: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:1d0d5d41ce3ad956f43e20866b154e8b1513ea6fb32604013254bb8ca1ba3d12","mediaType":"application/vnd.pinbot.summary.v1+json","size":1179}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:a59e66bf82f31bac938439524d2137f43ae25b2303788252d3f74d41afd71009: '{"checks": [{"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:e5495d7819bd97281ff8afcc612b61825df2ee5e47a06570de7138518e7b8535", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 182, "new": 182, "pinned": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}, {"check": "built-in gates", "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "counts": {}, "digest": "sha256:5fd85056f4cc4ae0645f4b08504e2fa0fa81b5b06473486fde99d5352979f46a", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/arm64", "problems": [], "result": "passed", "sizes": {"image": 182, "new": 182, "pinned": 180}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "emulated"}], "commit": "5146591829ccddbd80896383bb0dae9c98ca222d", "digest": "sha256:971b6b11b9bc880cb9aa06dfd78fb94671fe08d75917948f91cd8b45e2b946a9", "name": "ci_lint", "pinned_digest": "sha256:3c6eae5c8067aa8a0692cbf25d44886e34e337e78c61f3eeaed971ed24dab3ee", "reasons": ["images/ci_lint/installed changed"], "version": 1}'
    sha256:aa34d03cb48fb2213a0f325dbc208a4e3bbebd93ddff1b1c698a20f6ef3d03e3: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:a59e66bf82f31bac938439524d2137f43ae25b2303788252d3f74d41afd71009","mediaType":"application/vnd.pinbot.summary.v1+json","size":1295}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:e1d8b9a2c7b0562b35320e03e125bb046792f1caa865bb2992d0a63e287525ed: '{"checks": [{"check": "built-in gates", "commit": "c8143547ccb7092d15882bd087e0da0c4c4e3db0", "counts": {}, "digest": "sha256:b6ed11dd03bf26ae0153fd9087fdbb0ad1e721a38963a7b50310d9fc1d840b78", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "result": "passed", "sizes": {"image": 183, "new": 183}, "tests": {}, "version": 1, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "c8143547ccb7092d15882bd087e0da0c4c4e3db0", "digest": "sha256:4da7f72d6acf769e30a6f1b5697be341466cfe0e65e98e9ee4bde3a0f3ff2d3f", "name": "ci_docs", "pinned_digest": "", "reasons": ["it has no pin yet"], "version": 1}'
    sha256:a358a8c2fb8dd63ee321f01227fe39c2e61bc050d5fc233d219d1739da3ed72c: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:e1d8b9a2c7b0562b35320e03e125bb046792f1caa865bb2992d0a63e287525ed","mediaType":"application/vnd.pinbot.summary.v1+json","size":708}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
