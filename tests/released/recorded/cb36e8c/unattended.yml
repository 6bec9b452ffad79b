# What pinbot at cb36e8c wrote. Made by tests/released/record.py; do not edit.
plan: |
  {
    "commit": "b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7",
    "branch_commit": "",
    "tree": "51ea94b69c5cf197e70499f5681b4c97de5dc655",
    "stamp": "20261231-010454-b503ed0aa",
    "images": [
      {
        "name": "broken",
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
        "bases": {
          "127.0.0.1:29011/acme/base:1": "sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462"
        },
        "parents": {},
        "settings": {
          "platforms": "linux/amd64",
          "context": "broken",
          "base image 127.0.0.1:29011/acme/base:1": "sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462"
        },
        "files_hash": "89807b519362b27335c4bdad9602a9ea19a240be7a34c6afa092e66dd6e56e2c",
        "fingerprint": "bd321381dbb5b2c6845e08892dda826fb2ea3471ee4eca8a918d46ed440d65f2",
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
checks:
- check: built-in gates
  platform: linux/amd64
  digest: sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e
  result: passed
  commit: 923b52883c3d71cf5e7a7816d98799e3dd04571f
  where: native
  problems: []
  warnings: []
  counts: {}
  tests: {}
  metrics: {}
  links: []
  sizes:
    image: 1095272
    new: 231
    pinned: 1095272
  waived: {}
  command: []
  provenance:
    command: pinbot bump vendor tested tool app
    machine: vm
    run: ''
    when: '2026-12-31T01:04:40Z'
    who: A maintainer
  version: 1
- check: smoke
  platform: linux/amd64
  digest: sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e
  result: passed
  commit: 923b52883c3d71cf5e7a7816d98799e3dd04571f
  where: native
  problems: []
  warnings: []
  counts: {}
  tests: {}
  metrics: {}
  links: []
  sizes: {}
  waived: {}
  command:
  - sh
  - -c
  - 'true'
  provenance:
    command: pinbot bump vendor tested tool app
    machine: vm
    run: ''
    when: '2026-12-31T01:04:41Z'
    who: A maintainer
  version: 1
issues:
- number: 5001
  title: CI image bumps are failing on main
  body: |-
    **1 image cannot be bumped,** so CI stays on the old pins.

    | Image | Why | To reproduce it |
    | --- | --- | --- |
    | `large` | built-in gates on linux/amd64 failed: it is 128 B compressed, 118 B over max\_size (10 B) | `pinbot validate large` |

    Run a command in a checkout of `main`, with the registry's login.

    pinbot rewrites this text, and closes the issue when all is well. Put your notes in a comment.

    <!-- pinbot alert 61860dd3cbe8054a H4sIAAAAAAACAy2O0QqDMAxFf+XSpw0cW4dzw0d/Y8ioNpNAbcVWkYn/vsj2lpNLTu6q3obdNFJUJVblzNiRTE/VTOzSiT06kygieDj203I2vS1y7EdkS3ACR+jrAxXa0A/iiWQzaL1vwkwjerO8In8IB31BdVQZ1MC+CQmzcWzFjt9XCajI78Wtfah6E4opDNLFT879aSC7l6sFRR05eEG9fQEmQfJZxQAAAA== -->
  labels:
  - pinbot-alert
  state: open
pulls:
- number: 1
  title: Bump 4 CI images
  body: |-
    **6 checks passed, with 1 known failure.** 1 test passed, and none newly fails.

    - **New major versions** in `tested`: `libtested` 1.0 → 2.0
    - **Warning** in `tool`, `app`: it has no working /bin/sh, so its packages are unknown
    - **Warning** in `tested`: check `unit`: a command after the tests does not run when one fails, even if excused; give it its own check
    - **Already failing** in `tested`: `bad`

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `vendor` | `1.1` | taken from 127.0.0.1:⁠29011/acme/vendor:⁠1.1 | 1.1 MB (+0 B) | 231 B |
    | `tested` | `20261231-010437-923b52883` | its pinned image has no stored inputs | 1.1 MB (+25 B) | 342 B |
    | `tool` | `20261231-010437-923b52883` | it has no pin yet | 378 B | 378 B |
    | `app` | `20261231-010437-923b52883` | it has no pin yet | 376 B | 376 B |

    ### vendor

    `1.0` → `127.0.0.1:29011/acme/vendor:1.1@sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | smoke | linux/amd64 | passed (native) |

    <details><summary>1 package changed on linux/amd64</summary>

    | Package | Source | Old | New |
    | --- | --- | --- | --- |
    | `libvendor` | apk | `1.0` | `1.1` |

    </details>

    ### tested

    `20260101-060000-9d732d0fa` → `127.0.0.1:29011/acme/tested:20261231-010437-923b52883@sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |
    | unit | linux/amd64 | passed (native): 1 already failing, 1 passed |

    <details><summary>1 already failing in unit on linux/amd64</summary>

    - `bad`

    </details>

    <details><summary>1 package changed on linux/amd64</summary>

    | Package | Source | Old | New |
    | --- | --- | --- | --- |
    | `libtested` | apk | `1.0` | `2.0` |

    </details>

    ### tool

    none → `127.0.0.1:29011/acme/tool:20261231-010437-923b52883@sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    ### app

    none → `127.0.0.1:29011/acme/app:20261231-010437-923b52883@sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    ---

    Close this to decline these images until their inputs change. Commits that you push to its branch are kept, and newer pins go on top of them.

    <!-- pinbot {"version":1,"keys":{"vendor":"f7dcfcc52c97c100","tested":"9bf591513925f9eb","tool":"e652ff3314b8b152","app":"fa9028ca47edc0a7"},"state":"6dfa6b8563275749","unfinished":false,"ini":"","title":"Bump 4 CI images","lines":"d39737fca66fadc8f551a4962e7efd19c73c00c70dc0c38cec78b395b8ec507d47ada5aec6d0f1a300b888ac095ddc9eb395b8ec507de9dc30cb9b4188aca5aec6d0f1a38b2088acf2fabaa9b395b8ec507d45e23fdcb395b8ec507dcb3f3fd3","automerge":"","armed":false} -->
  head: pinbot/bump
  base: main
  head_sha: 6ffd1edf9bc58bb580876fcf73b54c1867e24823
  base_sha: 923b52883c3d71cf5e7a7816d98799e3dd04571f
  html_url: http://127.0.0.1:42757/acme/widgets/pull/1
  state: closed
  merge_commit_sha: 41003e6078e949a9ba90d46e9ce09a78201db264
  auto_merge: null
  events: []
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798679083.3894696
  closed_at: 1798679083.556776
- number: 2
  title: Upgrade sdk to 2.0.1
  body: |-
    | Upgrade | From | To | Written in | Images |
    | --- | --- | --- | --- | --- |
    | `127.0.0.1:29011/acme/sdk` | `2.0.0` | `2.0.1` | `tool/Dockerfile:1` | `tool` |

    **1 check passed.**

    - **Warning**: it has no working /bin/sh, so its packages are unknown

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `tool` | `20261231-010444-e3dba95ce` | tool/Dockerfile changed | 378 B (+0 B) | 378 B |

    ### tool

    `20261231-010437-923b52883` → `127.0.0.1:29011/acme/tool:20261231-010444-e3dba95ce@sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    Packages on linux/amd64 were not compared, as none was found in this image.

    ---

    An upgrade is never merged automatically. Close this to decline these versions; later ones are still proposed. Commits that you push to its branch are kept, and no further upgrade is added on top of them.

    <!-- pinbot {"version":1,"keys":{"tool":"b2f5e8edfeebcb76","tool:127.0.0.1:29011/acme/sdk=2.0.1":""},"state":"a645d4c0996b8671","unfinished":false,"ini":"","title":"Upgrade sdk to 2.0.1","lines":"69f02e7e024b7022b437a4962e7ebe8ef2fa81cdb395b8ec507def18cb3fed9e","automerge":"","armed":false} -->
  head: pinbot/upgrade
  base: main
  head_sha: 62fc89ee7b8caa3885043c3b44a567324106df7d
  base_sha: 41003e6078e949a9ba90d46e9ce09a78201db264
  html_url: http://127.0.0.1:42757/acme/widgets/pull/2
  state: closed
  merge_commit_sha: 4984cb3e7fe0e51aad1d700e66a8bd678f2e5334
  auto_merge: null
  events: []
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798679086.6580575
  closed_at: 1798679087.137838
- number: 3
  title: Upgrade os to 1.0.1
  body: |-
    | Upgrade | From | To | Written in | Images |
    | --- | --- | --- | --- | --- |
    | `127.0.0.1:29011/acme/os` | `1.0.0` | `1.0.1` | `app/Dockerfile:1` | `app` |

    **1 check passed.**

    - **Warning**: it has no working /bin/sh, so its packages are unknown

    | Image | New tag | Why | Size | To pull |
    | --- | --- | --- | --- | --- |
    | `app` | `20261231-010448-5f2d86754` | app/Dockerfile changed | 376 B (+0 B) | 376 B |

    ### app

    `20261231-010437-923b52883` → `127.0.0.1:29011/acme/app:20261231-010448-5f2d86754@sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b`

    | Check | Platform | Result |
    | --- | --- | --- |
    | built-in gates | linux/amd64 | passed (native) |

    Packages on linux/amd64 were not compared, as none was found in this image.

    ---

    An upgrade is never merged automatically. Close this to decline these versions; later ones are still proposed. Commits that you push to its branch are kept, and no further upgrade is added on top of them.

    <!-- pinbot {"version":1,"keys":{"app":"cd2a0e59e81d7098","app:127.0.0.1:29011/acme/os=1.0.1":""},"state":"d0df8b25c257f12e","unfinished":false,"ini":"","title":"Upgrade os to 1.0.1","lines":"69f02e7ea7377022b437a4962e7ecea845e288ecb395b8ec507def18cb3fed9e","automerge":"","armed":false} -->
  head: pinbot/upgrade
  base: main
  head_sha: cf3f1b84c0139ef0099141a0d6c7c6582be28d4c
  base_sha: b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7
  html_url: http://127.0.0.1:42757/acme/widgets/pull/3
  state: open
  merge_commit_sha: null
  auto_merge: null
  events: []
  labels: []
  reviewers: []
  team_reviewers: []
  comments: []
  created_at: 1798679091.0171838
  closed_at: null
git: |+
  blob
  mark :1
  data 1622
  {"checks": [{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e", "inventory": {"apk": {"libvendor": "1.1"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libvendor": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:40Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095272, "new": 231, "pinned": 1095272}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "smoke", "command": ["sh", "-c", "true"], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:41Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "digest": "sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e", "name": "vendor", "pinned_digest": "sha256:513a00a31c2115f8f4e9336bf124be575337e728690e1508a85b48ecf695433f", "provenance": {}, "reasons": ["taken from 127.0.0.1:29011/acme/vendor:1.1"], "version": 1}
  reset refs/pinbot/summaries/f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401-d12abd7641e7
  commit refs/pinbot/summaries/f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401-d12abd7641e7
  mark :2
  author A maintainer <maintainer@example.com> 1798679082 +0000
  committer A maintainer <maintainer@example.com> 1798679082 +0000
  data 93
  Summary of vendor at sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e
  M 100644 :1 summary.json

  blob
  mark :3
  data 53
  FROM 127.0.0.1:29011/acme/os:1.0.0
  COPY Dockerfile /

  blob
  mark :4
  data 44
  FROM 127.0.0.1:29011/acme/base:1
  RUN exit 7

  blob
  mark :5
  data 672
  [pins]
  vendor: 127.0.0.1:29011/acme/vendor:1.0
  tested: 127.0.0.1:29011/acme/tested:20260101-060000-9d732d0fa
  tool:
  app:
  large:
  broken:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}
  alerts: yes

  [image vendor]
  follow: newest
  checks: smoke

  [image tested]
  dockerfile: tested/Dockerfile
  checks: unit

  [image tool]
  dockerfile: tool/Dockerfile

  [image app]
  dockerfile: app/Dockerfile

  [image large]
  dockerfile: large/Dockerfile
  max_size: 0.00001MB

  [image broken]
  dockerfile: broken/Dockerfile
  network: host

  [check smoke]
  run: true

  [check unit]
  run: cp /unit.xml "$PINBOT_OUT" && ! grep -q failure /unit.xml
  results: junit


  blob
  mark :6
  data 31
  FROM scratch
  COPY Dockerfile /

  blob
  mark :7
  data 86
  FROM 127.0.0.1:29011/acme/base:1
  COPY unit.xml /
  COPY installed /lib/apk/db/installed

  blob
  mark :8
  data 19
  P:libtested
  V:2.0


  blob
  mark :9
  data 89
  <testsuite><testcase name="good"/><testcase name="bad"><failure/></testcase></testsuite>

  blob
  mark :10
  data 54
  FROM 127.0.0.1:29011/acme/sdk:2.0.0
  COPY Dockerfile /

  reset refs/heads/pinbot/bump
  commit refs/heads/pinbot/bump
  mark :11
  author A maintainer <maintainer@example.com> 1798679075 +0000
  committer A maintainer <maintainer@example.com> 1798679075 +0000
  data 19
  Change the project
  M 100644 :3 app/Dockerfile
  M 100644 :4 broken/Dockerfile
  M 100644 :5 ci/docker-images.ini
  M 100644 :6 large/Dockerfile
  M 100644 :7 tested/Dockerfile
  M 100644 :8 tested/installed
  M 100644 :9 tested/unit.xml
  M 100644 :10 tool/Dockerfile

  blob
  mark :12
  data 919
  [pins]
  vendor: 127.0.0.1:29011/acme/vendor:1.1
  tested: 127.0.0.1:29011/acme/tested:20261231-010437-923b52883
  tool: 127.0.0.1:29011/acme/tool:20261231-010437-923b52883@sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53
  app: 127.0.0.1:29011/acme/app:20261231-010437-923b52883@sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5
  large:
  broken:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}
  alerts: yes

  [image vendor]
  follow: newest
  checks: smoke

  [image tested]
  dockerfile: tested/Dockerfile
  checks: unit

  [image tool]
  dockerfile: tool/Dockerfile

  [image app]
  dockerfile: app/Dockerfile

  [image large]
  dockerfile: large/Dockerfile
  max_size: 0.00001MB

  [image broken]
  dockerfile: broken/Dockerfile
  network: host

  [check smoke]
  run: true

  [check unit]
  run: cp /unit.xml "$PINBOT_OUT" && ! grep -q failure /unit.xml
  results: junit


  commit refs/heads/pinbot/bump
  mark :13
  author A maintainer <maintainer@example.com> 1798679083 +0000
  committer A maintainer <maintainer@example.com> 1798679083 +0000
  data 1193
  Bump 4 CI images

  vendor: taken from 127.0.0.1:⁠29011/acme/vendor:⁠1.1
  tested: its pinned image has no stored inputs
  tool: it has no pin yet
  app: it has no pin yet

  Pinbot-Move: vendor 127.0.0.1:29011/acme/vendor:1.0 127.0.0.1:29011/acme/vendor:1.1@sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e
  Pinbot-Move: tested 127.0.0.1:29011/acme/tested:20260101-060000-9d732d0fa 127.0.0.1:29011/acme/tested:20261231-010437-923b52883@sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0 9bf591513925f9eb36e9ea64c7a81b73f8732527cfe30730aa013814e756ef46
  Pinbot-Move: tool - 127.0.0.1:29011/acme/tool:20261231-010437-923b52883@sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53 e652ff3314b8b152481ed01d8bc59ec4deaa97320a20f89be376ee94d524a928
  Pinbot-Move: app - 127.0.0.1:29011/acme/app:20261231-010437-923b52883@sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5 fa9028ca47edc0a7b305eb30b2be8c4a4ef32d548e44c2578edb85964f57d1b9
  Pinbot-Base: main 923b52883c3d71cf5e7a7816d98799e3dd04571f -
  Pinbot-Tree: 51ea94b69c5cf197e70499f5681b4c97de5dc655
  from :11
  M 100644 :12 ci/docker-images.ini

  commit refs/heads/main
  mark :14
  author GitHub <noreply@github.invalid> 1798679083 +0000
  committer GitHub <noreply@github.invalid> 1798679083 +0000
  data 62
  Merge pull request #1 from acme/pinbot/bump

  Bump 4 CI images
  from :11
  merge :13
  M 100644 :12 ci/docker-images.ini

  blob
  mark :15
  data 54
  FROM 127.0.0.1:29011/acme/sdk:2.0.1
  COPY Dockerfile /

  commit refs/pull/2/head
  mark :16
  author A maintainer <maintainer@example.com> 1798679083 +0000
  committer A maintainer <maintainer@example.com> 1798679083 +0000
  data 139
  Write newer versions

  127.0.0.1:29011/acme/sdk 2.0.0 to 2.0.1, in tool/Dockerfile:1

  Pinbot-Tree: 0d4ead4c5670faaeb8752391e485e450b8113e9a
  from :14
  M 100644 :15 tool/Dockerfile

  blob
  mark :17
  data 919
  [pins]
  vendor: 127.0.0.1:29011/acme/vendor:1.1
  tested: 127.0.0.1:29011/acme/tested:20261231-010437-923b52883
  tool: 127.0.0.1:29011/acme/tool:20261231-010444-e3dba95ce@sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28
  app: 127.0.0.1:29011/acme/app:20261231-010437-923b52883@sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5
  large:
  broken:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}
  alerts: yes

  [image vendor]
  follow: newest
  checks: smoke

  [image tested]
  dockerfile: tested/Dockerfile
  checks: unit

  [image tool]
  dockerfile: tool/Dockerfile

  [image app]
  dockerfile: app/Dockerfile

  [image large]
  dockerfile: large/Dockerfile
  max_size: 0.00001MB

  [image broken]
  dockerfile: broken/Dockerfile
  network: host

  [check smoke]
  run: true

  [check unit]
  run: cp /unit.xml "$PINBOT_OUT" && ! grep -q failure /unit.xml
  results: junit


  commit refs/pull/2/head
  mark :18
  author A maintainer <maintainer@example.com> 1798679086 +0000
  committer A maintainer <maintainer@example.com> 1798679086 +0000
  data 557
  Upgrade sdk to 2.0.1

  tool: tool/Dockerfile changed

  Pinbot-Upgrade: 127.0.0.1:29011/acme/sdk 2.0.0 2.0.1 tool
  Pinbot-Move: tool 127.0.0.1:29011/acme/tool:20261231-010437-923b52883@sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53 127.0.0.1:29011/acme/tool:20261231-010444-e3dba95ce@sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28 b2f5e8edfeebcb76a1ff5f89ccf2b0bf7b148d830d5692193a2e78ca40510482
  Pinbot-Base: main 41003e6078e949a9ba90d46e9ce09a78201db264 -
  Pinbot-Tree: 6b20783ca58429b3d1799b8ab76dfe77395b8f43
  from :16
  M 100644 :17 ci/docker-images.ini

  commit refs/heads/main
  mark :19
  author GitHub <noreply@github.invalid> 1798679087 +0000
  committer GitHub <noreply@github.invalid> 1798679087 +0000
  data 69
  Merge pull request #2 from acme/pinbot/upgrade

  Upgrade sdk to 2.0.1
  from :14
  merge :18
  M 100644 :17 ci/docker-images.ini
  M 100644 :15 tool/Dockerfile

  commit refs/heads/main
  mark :20
  author A maintainer <maintainer@example.com> 1798679087 +0000
  committer A maintainer <maintainer@example.com> 1798679087 +0000
  data 23
  Go back to the old SDK
  from :19
  M 100644 :12 ci/docker-images.ini
  M 100644 :10 tool/Dockerfile

  blob
  mark :21
  data 53
  FROM 127.0.0.1:29011/acme/os:1.0.1
  COPY Dockerfile /

  commit refs/heads/pinbot/upgrade
  mark :22
  author A maintainer <maintainer@example.com> 1798679087 +0000
  committer A maintainer <maintainer@example.com> 1798679087 +0000
  data 137
  Write newer versions

  127.0.0.1:29011/acme/os 1.0.0 to 1.0.1, in app/Dockerfile:1

  Pinbot-Tree: 6add20a12972db1aa6ecce45aac22273a2c941e5
  from :20
  M 100644 :21 app/Dockerfile

  blob
  mark :23
  data 919
  [pins]
  vendor: 127.0.0.1:29011/acme/vendor:1.1
  tested: 127.0.0.1:29011/acme/tested:20261231-010437-923b52883
  tool: 127.0.0.1:29011/acme/tool:20261231-010437-923b52883@sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53
  app: 127.0.0.1:29011/acme/app:20261231-010448-5f2d86754@sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b
  large:
  broken:

  [pinbot]
  staging: 127.0.0.1:29011/acme/staging/{name}
  production: 127.0.0.1:29011/acme/{dashed}
  alerts: yes

  [image vendor]
  follow: newest
  checks: smoke

  [image tested]
  dockerfile: tested/Dockerfile
  checks: unit

  [image tool]
  dockerfile: tool/Dockerfile

  [image app]
  dockerfile: app/Dockerfile

  [image large]
  dockerfile: large/Dockerfile
  max_size: 0.00001MB

  [image broken]
  dockerfile: broken/Dockerfile
  network: host

  [check smoke]
  run: true

  [check unit]
  run: cp /unit.xml "$PINBOT_OUT" && ! grep -q failure /unit.xml
  results: junit


  commit refs/heads/pinbot/upgrade
  mark :24
  author A maintainer <maintainer@example.com> 1798679090 +0000
  committer A maintainer <maintainer@example.com> 1798679090 +0000
  data 549
  Upgrade os to 1.0.1

  app: app/Dockerfile changed

  Pinbot-Upgrade: 127.0.0.1:29011/acme/os 1.0.0 1.0.1 app
  Pinbot-Move: app 127.0.0.1:29011/acme/app:20261231-010437-923b52883@sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5 127.0.0.1:29011/acme/app:20261231-010448-5f2d86754@sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b cd2a0e59e81d709833e17aa34a0d46d2a3e71ffba1363e14aef7692819abdf2b
  Pinbot-Base: main b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7 -
  Pinbot-Tree: 38d298ae05d0eeadddc89f24962b539c64b013bc
  from :22
  M 100644 :23 ci/docker-images.ini

  reset refs/pull/3/head
  from :24

  reset refs/pull/1/head
  from :13

registry:
  tags:
    acme/base:
      '1': sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462
    acme/vendor:
      '1.0': sha256:513a00a31c2115f8f4e9336bf124be575337e728690e1508a85b48ecf695433f
      '1.1': sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e
    acme/sdk:
      2.0.0: sha256:d16062ed87a3b26e5258389aa9339e1a94d486bc1a851adf49a1c95982f83b39
      2.0.1: sha256:25a61fe462c81948ecbb02217c67dad75ac70b33b5b9704e5676641e53ba93cf
    acme/os:
      1.0.0: sha256:236f75363d0ee011c1f9445117f4e44759117566ed1bda74ede80697fa46acd9
      1.0.1: sha256:c1d8b7f98156fc0faf20dfbc97b838a8ac1765cd2d2c9daaefdc2195caf8b34f
    acme/tested:
      20260101-060000-9d732d0fa: sha256:630aba3aefee080a676d2e36f6fc71fdc01392f2fcbac723a3897db8364eab09
      20261231-010437-923b52883: sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0
      summary-142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0: sha256:1a2770e0bf4c6b336ebcc5baaf57e229fc59ddca08607a0479a815697d650d91
    acme/tool:
      20261231-010437-923b52883: sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53
      20261231-010444-e3dba95ce: sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28
      summary-7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53: sha256:fb88f2bc78be2dd0faab5115e5df15a87a911edc6cb4c68da802706ae2d4fddf
      summary-ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28: sha256:81b893d6bfcdf913a14a04aef05ec8e107b9e8beab93a5da6df1616ddc5bd433
    acme/app:
      20261231-010437-923b52883: sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5
      20261231-010448-5f2d86754: sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b
      summary-a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b: sha256:3cbdda896003bf90f34d0555af719bc5503639150aa752267bb2baf4f7506ed8
      summary-e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5: sha256:0a3ed6723f6e47c2818c15ea3ee6115e14ff7eed7d9d4ef03ba5485c87126ad1
    acme/staging/vendor:
      baseline-513a00a31c2115f8f4e9336bf124be575337e728-2e03210c760e59bf0ba179a03383a72f140598cc: sha256:d7530ce10c021df179c57fb2e814687f5afd2769291b183a7ed8341d625c2ebb
      evidence-f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401-78ab58330c4397fe1e065930ac6207bf8af7f756: sha256:8d371c73b718a929bf0f42b8c0e210499dc1c637b0961c826b98d1b7e387522d
      evidence-f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401-8f96751d324431680497b6c8aff58b902eeae55e: sha256:5709a9b0899ce4158d51c12c4d2e929fae9dc5535f49496009b53a9e293b9efe
    acme/staging/tested:
      20261231-010437-923b52883: sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0
      baseline-630aba3aefee080a676d2e36f6fc71fdc01392f2-2e03210c760e59bf0ba179a03383a72f140598cc: sha256:46ab9215b0c341a7d761c25961aefe9caf3543b25fcf432871445fb52154c763
      baseline-630aba3aefee080a676d2e36f6fc71fdc01392f2-d744169f07ff2e91641ee5d086652cc5db87b811: sha256:89a83b03bd502c7fd918c15a01302478f2650fa5e16f9bf63acaaf0c9539836f
      cache-afd773b18885-linux-amd64: sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be
      evidence-f5c82b471888aeb41eab75d836a6ecb543df9703-b4e358c0b74d31d67965a8b96d9e612ed054ff70: sha256:c03285ad5c3a9f3e1d5af9bcb3478d53f5dca5900084e0d1c6f7cbc99c66dde2
      evidence-f5c82b471888aeb41eab75d836a6ecb543df9703-fc28f4e687bc78f1bc049b594a69d0503ddca847: sha256:1794884e33ef09923f0169872e0d91a3c80e0ba4ab9b6e33caf02bd1a4b29514
      fp-9bf591513925f9eb36e9ea64c7a81b73f8732527cfe30730aa013814e756ef46-linux-amd64: sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be
      inputs-0e6c480d381d988ef97d2d25f740606fd0b632bcaf6805a0d99bed0ae9e149f7-linux-amd64: sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be
    acme/staging/tool:
      20261231-010437-923b52883: sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53
      cache-51e78cd3a1b9-linux-amd64: sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036
      cache-dd04afac1beb-linux-amd64: sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce
      evidence-5acd472259eb3770ac389782959095a24216bfb1-ac4be2afbf828997d9ef09687f14dbed18ae104d: sha256:72840d778301c7f2bc1224d7e64f124bd0b0056bdadee53b5a9818692e8304d1
      evidence-96f9efb797958fe30c895754d195fcbd03d50a75-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:0bfb13aa8e386b3238bf3105ee727d503fc09cad372d5f081a832d24693e7197
      fp-b2f5e8edfeebcb76a1ff5f89ccf2b0bf7b148d830d5692193a2e78ca40510482-linux-amd64: sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036
      fp-e652ff3314b8b152481ed01d8bc59ec4deaa97320a20f89be376ee94d524a928-linux-amd64: sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce
      inputs-7aa7c74c8ae28afa0959b1639095068b101b63391a1eba61166379cdd32f1d72-linux-amd64: sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce
      inputs-b4e839d117a6bd63dc1a3774fefe016ffdf927a180d1921d54fac4e9eb5d20da-linux-amd64: sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036
      joined-ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28: sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28
    acme/staging/app:
      20261231-010437-923b52883: sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5
      cache-02a8691b10f8-linux-amd64: sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40
      cache-4e5ef144c51c-linux-amd64: sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054
      evidence-25d8677220a4c32ece3c73a6ff960dae400cf62c-576b7d74eff3aad0826f3d3cbecbd4d1e7c4e63b: sha256:52010acb7a40185a6d9548fbaf16e5ba2a49686503902620341d41f1a9498f44
      evidence-4af911870c31127531689d433f254321a2f4fb28-0c6e132eaefcd4c56876a73a4373a3bef2dd1233: sha256:c35bd1bf25443da77f326f58ba231f7b9047946a18c983562f6f02295458cb35
      fp-cd2a0e59e81d709833e17aa34a0d46d2a3e71ffba1363e14aef7692819abdf2b-linux-amd64: sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40
      fp-fa9028ca47edc0a7b305eb30b2be8c4a4ef32d548e44c2578edb85964f57d1b9-linux-amd64: sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054
      inputs-36aca3288c4d360cfa5663cea7f1ab6782a769cd836b0fea299f3eee0f0c72ea-linux-amd64: sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40
      inputs-fdfc612cf0ea85381e17c9eda26fcc4597ba1b6dd9cce8c9e1220722d0216604-linux-amd64: sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054
      joined-a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b: sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b
    acme/staging/large:
      20261231-010452-b503ed0aa: sha256:da470ae6a8869ce29209d84b5230c307bacda83ed0db61a62f64d76a16e5b8a2
      cache-8dd8c429f56a-linux-amd64: sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79
      evidence-3a4ed47a790fdddc928f5b03760f71beea6364af-b32562343d75528584ce79a469ddc07a20cbc400: sha256:811f65ec1f2653dbdf0beddcaceb69a3489ce05b480ee8b45af13633138e34fc
      fp-8d226c713e883b63bca0b7d17ac9b825ae53996ac23828f87a907b2bc67c9d52-linux-amd64: sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79
      inputs-66be4cb97168c2e4e941392de27dfb3750cdfe662f0da03002ac4a37f2a34535-linux-amd64: sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79
    acme/staging/broken:
      failure-52d8f8de2f5f-all: sha256:10b7a7698ad854bfdf826936a970b88d5f43cdf25201481cab07b671682c7114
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
    sha256:9ae86d900384e0f012be9c403362060ea188a070c97ccafca92b841dc3884980: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": ["sh"], "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf", "sha256:b18bc4605ffd03863ffbac9f6e68b0db880861642fbd22422387bdf6c3b7aebe"]}, "history": [{"created": "2026-01-01T00:00:00Z"}, {"created": "2026-01-01T00:00:00Z"}]}'
    sha256:82cd85c2e609054b518a668af2208fb53540b19bfbfdd4ec0435ddf05101ea5e: !!binary |
      H4sIAAAAAAAEA+3VvQ6CMBSG4c69Cq5AW6Al4Sqc3DEwEBs0+HP9tkYiYdPQxsS3SwtD2zzf4eD6
      w1ZEHsqPyhgRZj+W8/zda22NLkRmIt/ruf3tcm1Gf6UUZ/3gGc7n35yPUWsghPpZ/lVuLfmnKJcp
      /zZiG/gif2v4/lPEL2b594Nvhc517doHh/xtWS77/vSsVF681+H/oLUxSmRJevKf9/9d7Svg3g3t
      aZT7Wm+UlGvHz34IIIAAAggggAACCCCAAAIIIIAAAggggAACCCCAAAIIIIAAAgggEFngAQDVGEsA
      KAAA
    sha256:513a00a31c2115f8f4e9336bf124be575337e728690e1508a85b48ecf695433f: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:9ae86d900384e0f012be9c403362060ea188a070c97ccafca92b841dc3884980",
            "size": 477
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef",
               "size": 1095041
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:82cd85c2e609054b518a668af2208fb53540b19bfbfdd4ec0435ddf05101ea5e",
               "size": 231
            }
         ]
      }
    sha256:ac4316c2b9bd7e11b804f81cb88b5474e3000f034dbfabdcdbbf1ff95e93cae1: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": ["sh"], "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf", "sha256:7384f42cd31a6fb05c1d3bd0aa87f95f4a907bda21b03750a443a1ea1def7a8a"]}, "history": [{"created": "2026-01-01T00:00:00Z"}, {"created": "2026-01-01T00:00:00Z"}]}'
    sha256:603c886fd92340f72d91dacac329f76a3667215c8ef68fcc2aa28d7a21383d00: !!binary |
      H4sIAAAAAAAEA+3VvQ6CMBSG4c69Cq5AW6Al4Sqc3DEwEBs0+HP9tkYiYdPQxsS3SwtD2zzf4eD6
      w1ZEHsqPyhgRZj+W8/zda22NLkRmIt/ruf3tcm1Gf6UUZ/3gGc7n35yPUWsghPpZ/lVuLfmnKJcp
      /zZiG/gif2v4/lPEL2b594Nvhc517doHh/xtWS77/vSsVF681+H/oLUxSmRJevKf9/9d7Svg3g3t
      aZT7Wm+0lGvHz34IIIAAAggggAACCCCAAAIIIIAAAggggAACCCCAAAIIIIAAAgggEFngASzZ1iYA
      KAAA
    sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:ac4316c2b9bd7e11b804f81cb88b5474e3000f034dbfabdcdbbf1ff95e93cae1",
            "size": 477
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef",
               "size": 1095041
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:603c886fd92340f72d91dacac329f76a3667215c8ef68fcc2aa28d7a21383d00",
               "size": 231
            }
         ]
      }
    sha256:9eb2903d60859159d7e0e4168ff923bde1a2ad22499a70100535e7adc52a6bc2: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:ebc7d5ff292c8a0a5cb724388626e0c28840c81477e59bd391266787bb7ff584"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:a573f560190415f6047b1bcb0d3ca665cbedf21323337d415e706cfd5afd0b56: !!binary |
      H4sIAAAAAAAEA+3VwQ6CIBzHcc48hU9gSAKbT9Gpu80OTtZa1vsHLpfzVhPW1pcL6AHY5/f3r+9P
      O5F4qDCcMSLOYazn5bvX2ppqLwqT+F7T9o/x3t7ClXKc9YNn+JB/ex2S1kAM9bP8nbaW/HOUy5x/
      l7ANfJG/NXz/OeIXi/z7S2iF3p+7rQ+O+du6Xvf9+Vkprd/r+H+oKlM7UWTpyX/e/w9NqICxG+Sx
      0aUqlZRbp89+CCCAAAIIIIAAAggggAACCCCAAAIIIIAAAggggAACCCCAAAIIIJBa4AmAIsHVACgA
      AA==
    sha256:d16062ed87a3b26e5258389aa9339e1a94d486bc1a851adf49a1c95982f83b39: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:9eb2903d60859159d7e0e4168ff923bde1a2ad22499a70100535e7adc52a6bc2",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:a573f560190415f6047b1bcb0d3ca665cbedf21323337d415e706cfd5afd0b56",
               "size": 229
            }
         ]
      }
    sha256:2c7f5f7075256e29673a55e8acec2a641a032954882e0d9722aa4c62ecb76110: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:0fb1eb4d9047615e508d714197e510f8f882dcc0d39fc4db96de840bf6dc1e1f"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:c8fc75c2344bebd5342628cf97587f2413141cb3fa4e8b251054b404ea20f293: !!binary |
      H4sIAAAAAAAEA+3VwQ6CIBzHcc4+hU9gQIKbT9Gpu40OTtZa1vsHLpfzVhPW1pcL6AHY5/f3r+9P
      O5F4yDAaY0Scw1jPy3evtTVqL0qT+F7T9o/x3t3ClXKc9YNn+JB/dx2S1kAM9bP8G20t+ecolzl/
      l7ANfJG/NXz/OeIXi/z7S2iF3p/d1gfH/G1dr/v+/Cyl1u91/D8oZepGlFl68p/3/0MbKmB0Q3Fs
      dSUrVRRbp89+CCCAAAIIIIAAAggggAACCCCAAAIIIIAAAggggAACCCCAAAIIIJBa4AlvgHTnACgA
      AA==
    sha256:25a61fe462c81948ecbb02217c67dad75ac70b33b5b9704e5676641e53ba93cf: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:2c7f5f7075256e29673a55e8acec2a641a032954882e0d9722aa4c62ecb76110",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:c8fc75c2344bebd5342628cf97587f2413141cb3fa4e8b251054b404ea20f293",
               "size": 229
            }
         ]
      }
    sha256:444f73ee57ea12522afd29d5882a6ebd3457f49247c30542e99726bbda5f8f9c: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:5e0791b17713d54c7c7084d5a139b8f709c78351b238b536b0d1da4c644c3403"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:4473566de4d268098dfbb79e9cb338f29cab38b0510c6315051e15e4e8a491f7: !!binary |
      H4sIAAAAAAAEA+3VMQ7CIBiGYeaewhNUqECTnsLJvaYOjUSN1fv7Y2xsumkKMfFlAToAeT74G/r9
      WiVuWlrtnIq9tHk//fYae2c2auUSn+u5/H24tVc5Uo69fnCPIPm3l2PSOxBD/Sz/uvKe/HNclzH/
      LmEZ+CJ/73j/OeJXk/z7k5TCEA7d0hvH/L2187o/zrWuzHsc/w/GOCvvP0tN/vP6v23kBpyHYteY
      Upe6KJYOn/UQQAABBBBAAAEEEEAAAQQQQAABBBBAAAEEEEAAAQQQQAABBBBAILnAA/AAWMoAKAAA
    sha256:236f75363d0ee011c1f9445117f4e44759117566ed1bda74ede80697fa46acd9: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:444f73ee57ea12522afd29d5882a6ebd3457f49247c30542e99726bbda5f8f9c",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:4473566de4d268098dfbb79e9cb338f29cab38b0510c6315051e15e4e8a491f7",
               "size": 228
            }
         ]
      }
    sha256:08d5645cf88b7869bbe2cb7be056ec101b77693eace3dedc5ed8a32620596238: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": null, "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:07757dcbb1e3f9ab20b59a16b9464a27444aa27c1286173c2df1d199e2730097"]}, "history": [{"created": "2026-01-01T00:00:00Z"}]}'
    sha256:79d4092c7eddf8f2cfa19c3650560e0e204842584ae3c35d7fde5036bd9165ae: !!binary |
      H4sIAAAAAAAEA+3VMQ7CIBiGYeaewhNUqECTnsLJvaYOjUSN1fv7Y2xsumkKMfFlAToAeT74G/r9
      WiVuWlrtnIq9tHk//fYae2c2auUSn+u5/H24tVc5Uo69fnCPIPm3l2PSOxBD/Sz/uvKe/HNclzH/
      LmEZ+CJ/73j/OeJXk/z7k5TCEA7d0hvH/L2187o/zrWuzHsc/w/GOCvvP0tN/vP6v23kBpyHYteY
      UpemKJYOn/UQQAABBBBAAAEEEEAAAQQQQAABBBBAAAEEEEAAAQQQQAABBBBAILnAA7tK3/oAKAAA
    sha256:c1d8b7f98156fc0faf20dfbc97b838a8ac1765cd2d2c9daaefdc2195caf8b34f: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:08d5645cf88b7869bbe2cb7be056ec101b77693eace3dedc5ed8a32620596238",
            "size": 363
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:79d4092c7eddf8f2cfa19c3650560e0e204842584ae3c35d7fde5036bd9165ae",
               "size": 228
            }
         ]
      }
    sha256:7045d71e7ece0e10418f4b06072213b1bf126128d696cea845e9abbcff648b6a: '{"os": "linux", "architecture": "amd64", "created": "2026-01-01T00:00:00Z", "config": {"Env": ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"], "Cmd": ["sh"], "Labels": null}, "rootfs": {"type": "layers", "diff_ids": ["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf", "sha256:bd341f620c1fda8584d0b60b9ec6a584f3ebbb19bd7a5df34f75cff3ae04ecb6"]}, "history": [{"created": "2026-01-01T00:00:00Z"}, {"created": "2026-01-01T00:00:00Z"}]}'
    sha256:0fc1b90b5b5a91abd4e31cc824d4ee3e858ac87258499de536b33ef481e88368: !!binary |
      H4sIAAAAAAAEA+2W0W7CIBSGue5TNH0AC7bQxDifYVe7x4ELEetiabLH38HVxTmTxaU0Lvu54ZS2
      P+T7zznBu3XJEg9Oo5GSxZnG5Xy+NsRKiorlMvG5jvJ9F/SBjjTFXne4hyf/9es2aQ5EU2/zv5kr
      Bf+nSJeT/yZhG/iF/0qi/qewn/WtC7O3nU+5WfRf1fVl3z89c1GJz5g+pbipa8HySXryP+//y2C7
      0PUu2NUxfNadzVu9sw/Fy35vivLb8lqbYrXcaOf7g6XXZVSIvw3hh1iWMqGgPRqBs/7vWroKeW/N
      aOKD0E/1z+fV1/oXQkqO+h/bh2t6jwvKgFjB1mRPCzHjGSr3GiesgQAIgAAIgAAIgAAIgAAIgAAI
      gAAIgAAIgAAIgAAIgAAIgAAIgMBfIPAOGhRf1AAoAAA=
    sha256:630aba3aefee080a676d2e36f6fc71fdc01392f2fcbac723a3897db8364eab09: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "digest": "sha256:7045d71e7ece0e10418f4b06072213b1bf126128d696cea845e9abbcff648b6a",
            "size": 477
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef",
               "size": 1095041
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "digest": "sha256:0fc1b90b5b5a91abd4e31cc824d4ee3e858ac87258499de536b33ef481e88368",
               "size": 317
            }
         ]
      }
    sha256:b2601df3780c6d1daeff44aa4916832f8ecfe4bbdff54a1eb157e2c2111abd15: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Cmd":["sh"],"Labels":{"dev.pinbot.fingerprint":"9bf591513925f9eb36e9ea64c7a81b73f8732527cfe30730aa013814e756ef46","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"tested/Dockerfile\":\"807286d58d568a2d\",\"tested/installed\":\"13299858a08e8627\",\"tested/unit.xml\":\"b062a0045322bf36\"},\"settings\":{\"base image 127.0.0.1:29011/acme/base:1\":\"sha256:48e2e4dee84a8b6f0c2d1335f9d324acbc826b4a3367f39fe86d86548dc6e462\",\"context\":\"tested\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump vendor tested tool app\"}","dev.pinbot.stamp":"20261231-010437-923b52883","org.opencontainers.image.created":"2026-12-31T01:04:37Z","org.opencontainers.image.revision":"923b52883c3d71cf5e7a7816d98799e3dd04571f","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"tested","org.opencontainers.image.version":"20261231-010437-923b52883"}},"created":"2026-12-31T01:04:39.665629732Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:04:39.651844747Z","created_by":"COPY unit.xml / # buildkit","comment":"buildkit.dockerfile.v0"},{"created":"2026-12-31T01:04:39.665629732Z","created_by":"COPY installed /lib/apk/db/installed # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowNDozOS42NTY4NjA2NVoifV0sImRpZ2VzdCI6InNoYTI1Njo4MmE3MWM5NGMyNTQ4YjViNTcwZDhjMGNkZmQ5NDEyYTMxMDBlZDYzY2VkYzg5ZWNmYTg1YjI0ZWM4OTE0YjlkIiwiaW5wdXRzIjpbW3sibGluayI6MX0seyJsaW5rIjoyfV0sW3sibGluayI6NX1dXX0seyJkaWdlc3QiOiJzaGEyNTY6OGZhOGQzN2U4ZGVhOWM2MGQ3ZGYxOWRjNTE0MDAxOGEzYjkwZGI3NmM2ZDNlMDRjOTNiZjQ1YjgyNmYwZDQxNyJ9LHsiZGlnZXN0Ijoic2hhMjU2OmEzMzAzZmMwZjJjYmFhMjcxYjkyN2JkMzVlYzViMDg3MjhjMGQwMTA5NjliZWE2ZjI3NjVkYWQxOGMyNTQyZTYifSx7ImRpZ2VzdCI6InNoYTI1NjphOTkwYjJlYjg1MjYzZGY2MGRjNjBjMzNiMzE2MWNiNjkzZjY2NjhmNDc1ZWI2YzcyYmFlYWVkYWZkNGQzMjE3In0seyJsYXllcnMiOlt7ImxheWVyIjoyLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTMxVDAxOjA0OjM5LjY2NTg3MzA1N1oifV0sImRpZ2VzdCI6InNoYTI1NjpiM2RmNzA0ZWM1ZWJkMTUwYjI5ODNkYzUwZmYxMmJhNzYxMDQ5YThmYTBjY2E4MjdiNDlkZjlmMWM2OTJmMDUwIiwiaW5wdXRzIjpbW3sibGluayI6MH1dLFt7ImxpbmsiOjN9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmNlMzA1NTZjYWM3NDExZTQzNjFmMTU3MWQ4YTNiZGI4YjQxYTU1YmQ4ZGQyZWZmMDI0ZWFmZmI5ODMyNjU5ODAifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:2392c7bb0ff68c3d4912b9dc78041bf46bbcb1ba7eee7f0f15a0113d73d485bf","sha256:347c8d973916dad1e0c14809cd11a6b65c25d4ced15037e113934de0e99352cf","sha256:32f88ed4582a1a606651a557545ad0b6e4df0f012e05b6882c7bfd476170b837"]}}'
    sha256:9c5c1ca2c3d3eedcc564eda051b7486a78e3be666b994214184aa7a29291b44b: !!binary |
      H4sIAAAAAAAA/+zPTQrDIBAF4Fn3FMED1GfVdGO9i21sEfIDUaHHLzR1ky5DIAu/jcMI7zF5DOn8
      HnraEQC0ShEW6xdCChJaCi0vGqolCFyVogYlYE85JjcTNnetjirrozPJxxRzSN5+x4eLvhnd4G/s
      NU0d43/ru+uYNU8X+jx7bg0v/79xCTuVgqqqquqQPgMAeIDgdwAIAAA=
    sha256:bbc63d15a019ce5f76d0e261e8490b1366931d0484445bc8c4df40aab46d3272: !!binary |
      H4sIAAAAAAAA/+zTQYrDMAwFUK1zipxg/GVHMeQUs5p9jLMwY0pp3PuX0BpKuytNSIueF8IIDNZH
      OQVDKwMAL0K4eqzLIRbH4qyg8wQG2FMr9YE1necyngio91fVj9T6IXIKZjz+m53lL95q/lvmH4PZ
      Uf7Movu/6f7HYNJhLmPOU6y9d1kG0nfd04huFbDuLv+ewA7iqIXmv3r+v0NOoUxzmWLzN9gfNE1t
      KaWU+mKXAQCRxLycAA4AAA==
    sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2756,
            "digest": "sha256:b2601df3780c6d1daeff44aa4916832f8ecfe4bbdff54a1eb157e2c2111abd15"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 1095041,
               "digest": "sha256:8c679428eae927d680bd177ccb2db788c0c194db56201f7ec29fca00c7827cef"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 155,
               "digest": "sha256:9c5c1ca2c3d3eedcc564eda051b7486a78e3be666b994214184aa7a29291b44b"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 187,
               "digest": "sha256:bbc63d15a019ce5f76d0e261e8490b1366931d0484445bc8c4df40aab46d3272"
            }
         ]
      }
    sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0: '{"manifests":[{"digest":"sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":942}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a: '{}'
    sha256:3b42186ecfeb91c2563b7cd24002506bd695352acb4ff62516e1819c54af32b8: '{"checks": [{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be", "inventory": {"apk": {"libtested": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libtested": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:41Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095383, "new": 342, "pinned": 1095358}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}, {"check": "unit", "command": ["sh", "-c", "cp /unit.xml \"$PINBOT_OUT\" && ! grep -q failure /unit.xml"], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {"already failing": 1, "passed": 1}, "digest": "sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:42Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzcvBdS2SopG7g==", "sizes": {}, "tests": {"already failing": ["bad"]}, "version": 1, "waived": {}, "warnings": ["a command after the tests does not run when one fails, even if excused; give it its own check"], "where": "native"}], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "digest": "sha256:142a024bf51707f515f166f3088e1d249e8923076d14b91a205e79a435b277b0", "name": "tested", "pinned_digest": "sha256:630aba3aefee080a676d2e36f6fc71fdc01392f2fcbac723a3897db8364eab09", "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:42Z", "who": "A maintainer"}, "reasons": ["its pinned image has no stored inputs"], "version": 1}'
    sha256:1a2770e0bf4c6b336ebcc5baaf57e229fc59ddca08607a0479a815697d650d91: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:3b42186ecfeb91c2563b7cd24002506bd695352acb4ff62516e1819c54af32b8","mediaType":"application/vnd.pinbot.summary.v1+json","size":1979}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:e8bd3fe781a04b8d6b34a2cba316ae10ad0644de7c25802507c3f3dbe41efa00: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Labels":{"dev.pinbot.fingerprint":"e652ff3314b8b152481ed01d8bc59ec4deaa97320a20f89be376ee94d524a928","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"tool/Dockerfile\":\"a9980d575853d384\"},\"settings\":{\"base image 127.0.0.1:29011/acme/sdk:2.0.0\":\"sha256:d16062ed87a3b26e5258389aa9339e1a94d486bc1a851adf49a1c95982f83b39\",\"context\":\"tool\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump vendor tested tool app\"}","dev.pinbot.stamp":"20261231-010437-923b52883","org.opencontainers.image.created":"2026-12-31T01:04:37Z","org.opencontainers.image.revision":"923b52883c3d71cf5e7a7816d98799e3dd04571f","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"tool","org.opencontainers.image.version":"20261231-010437-923b52883"}},"created":"2026-12-31T01:04:38.860260199Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:04:38.860260199Z","created_by":"COPY Dockerfile / # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjI2ZTljYWFlNjI4Y2E2MmMxNzdiMjRjZWUwZDI5NmRlNDcyN2IxMTAwMjAzNDExM2Q3NjRiZmIyOWEwNmZkNGIifSx7ImRpZ2VzdCI6InNoYTI1Njo0NjI4M2YzMjkzNzJiNWVjMDkxMmZlY2IyYjJkNmUyODcyYTdlNDE5Y2M4MGZmMjJiNThmMjczMjgzOWMyMTNkIn0seyJkaWdlc3QiOiJzaGEyNTY6NjJkM2U5NzQ1NjA5OTM2MmRmYmM3MjI1OWI2MWNhYzBiYzA4YWIxY2NkNmFlYjY3NzY0NjZkNTJlNWM5ZmQ0MiJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowNDozOC44NjA0ODk4MjlaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNlMjViNzA3ODRhM2JlMjZmMmI2M2ViYjg2MTRkOTZhOWEwNDY4ZTRjYjQwY2VlMzUyNmM4NDkxZmU4NDMyNCIsImlucHV0cyI6W1t7ImxpbmsiOjF9LHsibGluayI6Mn1dLFt7ImxpbmsiOjB9XV19XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:ebc7d5ff292c8a0a5cb724388626e0c28840c81477e59bd391266787bb7ff584","sha256:1fdbccbdb7af06e1c62c62f3cbaf2558f2428a419f08cefa7a33c3da05dab29c"]}}'
    sha256:f8f2a91990d462beba99f2aa3ad50e791a0c1e5a9cc3f9ff7c4d056b57823088: !!binary |
      H4sIAAAAAAAA/3LJT85OLUrLzElloBkwMDAwMDMxYTCAAHTawMDMjMHQ1NjQ1NjI1MDEjMHA0NDI
      xIRBwQBmAC1BaXFJYhGDAcV2oXkKJjzYgVuQv6+CoZG5noGegZ6hlZGlgaGhfmJybqp+cUq2lRFI
      mMvZPyBSAZFQFPS5YLpHwSgYBaNgFAxVABgAohuYHwAIAAA=
    sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2078,
            "digest": "sha256:e8bd3fe781a04b8d6b34a2cba316ae10ad0644de7c25802507c3f3dbe41efa00"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 229,
               "digest": "sha256:a573f560190415f6047b1bcb0d3ca665cbedf21323337d415e706cfd5afd0b56"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 149,
               "digest": "sha256:f8f2a91990d462beba99f2aa3ad50e791a0c1e5a9cc3f9ff7c4d056b57823088"
            }
         ]
      }
    sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53: '{"manifests":[{"digest":"sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":731}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:7a5e53f373d2c5d4ce0088c10f6642aa786e8304a3d42a340b5aec691dcd81e2: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Labels":{"dev.pinbot.fingerprint":"b2f5e8edfeebcb76a1ff5f89ccf2b0bf7b148d830d5692193a2e78ca40510482","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"tool/Dockerfile\":\"8c33b221a8e98e2e\"},\"settings\":{\"base image 127.0.0.1:29011/acme/sdk:2.0.1\":\"sha256:25a61fe462c81948ecbb02217c67dad75ac70b33b5b9704e5676641e53ba93cf\",\"context\":\"tool\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot upgrade tool\"}","dev.pinbot.stamp":"20261231-010444-e3dba95ce","org.opencontainers.image.created":"2026-12-31T01:04:44Z","org.opencontainers.image.revision":"e3dba95ce95b08343f860f8a503fb3d0f51a0dc3","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"tool","org.opencontainers.image.version":"20261231-010444-e3dba95ce"}},"created":"2026-12-31T01:04:45.4673205Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:04:45.4673205Z","created_by":"COPY Dockerfile / # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjA4ZTI2YjlhZDJhMWI3OGU2NmIzYjZkN2Q5Nzg5ZGQ5NWZkZmM0OWE3M2RkNDk3NzU2ZjA1MzAwMGI4MTU2YTEifSx7ImxheWVycyI6W3sibGF5ZXIiOjEsImNyZWF0ZWRBdCI6IjIwMjYtMTItMzFUMDE6MDQ6NDUuNDY3NTk4MzJaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNlMjViNzA3ODRhM2JlMjZmMmI2M2ViYjg2MTRkOTZhOWEwNDY4ZTRjYjQwY2VlMzUyNmM4NDkxZmU4NDMyNCIsImlucHV0cyI6W1t7ImxpbmsiOjJ9LHsibGluayI6M31dLFt7ImxpbmsiOjB9XV19LHsiZGlnZXN0Ijoic2hhMjU2OmUxNmIzNjQ5YTk4ODYzZWNiNjE0ZmQ5MTcxYTUxYWY3ODg1NDBjZDYyNDU4NjQ5OWIwYzQ5NDI3M2I3MzBhMDQifSx7ImRpZ2VzdCI6InNoYTI1NjplY2E0ZWExODVkOWNlZDkyNjZlYzlmMjAxZjM5YTcwMjQ1ZmE0YjA5ZDM0NmIzOGExNzJmODdiMTJkZDE0MTVhIn1d","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:0fb1eb4d9047615e508d714197e510f8f882dcc0d39fc4db96de840bf6dc1e1f","sha256:0bb6fd93ae6bacf94775c66f948f55226c822338f64bc52d98c81739a35158ed"]}}'
    sha256:13322860fda6c243082ac52cfa3bf941485e6f5e8ef79001b9c097db278c472f: !!binary |
      H4sIAAAAAAAA/3LJT85OLUrLzElloBkwMDAwMDMxYTCAAHTawMDMjMHQ1NjQ1NjI1MDUlMHA0NDI
      xIRBwQBmAC1BaXFJYhGDAcV2oXkKJjzYgVuQv6+CoZG5noGegZ6hlZGlgaGhfmJybqp+cUq2lRFI
      kMvZPyBSAZFQFPS5YLpHwSgYBaNgFAxVABgAaLj3DAAIAAA=
    sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2055,
            "digest": "sha256:7a5e53f373d2c5d4ce0088c10f6642aa786e8304a3d42a340b5aec691dcd81e2"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 229,
               "digest": "sha256:c8fc75c2344bebd5342628cf97587f2413141cb3fa4e8b251054b404ea20f293"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 149,
               "digest": "sha256:13322860fda6c243082ac52cfa3bf941485e6f5e8ef79001b9c097db278c472f"
            }
         ]
      }
    sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28: '{"manifests":[{"digest":"sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":731}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:32fcccec8ae05616bba2b4f6612e3b19df937c5b9bd6b13d2b05e74c9fedc926: '{"checks": [{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:39Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 378, "new": 378}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "digest": "sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53", "name": "tool", "pinned_digest": "", "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:42Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:fb88f2bc78be2dd0faab5115e5df15a87a911edc6cb4c68da802706ae2d4fddf: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:32fcccec8ae05616bba2b4f6612e3b19df937c5b9bd6b13d2b05e74c9fedc926","mediaType":"application/vnd.pinbot.summary.v1+json","size":1044}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:f58795ceaaadd146ed90c8aba6c9dd65213c46337efe943414d2e355a437cddf: '{"checks": [{"check": "built-in gates", "command": [], "commit": "41003e6078e949a9ba90d46e9ce09a78201db264", "counts": {}, "digest": "sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot upgrade tool", "machine": "vm", "run": "", "when": "2026-12-31T01:04:46Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 378, "new": 378, "pinned": 378}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "41003e6078e949a9ba90d46e9ce09a78201db264", "digest": "sha256:ecaaba00505e3652b64741e90ab34a512eb43325aada6c25ae83907405994b28", "name": "tool", "pinned_digest": "sha256:7f3c74423acac41e74ef08197a52f50135d1fae2a8447629e2f672070660ec53", "provenance": {"command": "pinbot upgrade tool", "machine": "vm", "run": "", "when": "2026-12-31T01:04:46Z", "who": "A maintainer"}, "reasons": ["tool/Dockerfile changed"], "version": 1}'
    sha256:81b893d6bfcdf913a14a04aef05ec8e107b9e8beab93a5da6df1616ddc5bd433: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:f58795ceaaadd146ed90c8aba6c9dd65213c46337efe943414d2e355a437cddf","mediaType":"application/vnd.pinbot.summary.v1+json","size":1106}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:117ea4c71bde88299b6b1d4aa657666dc842414b85ab461a3c1d4377bbdbfaa9: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Labels":{"dev.pinbot.fingerprint":"fa9028ca47edc0a7b305eb30b2be8c4a4ef32d548e44c2578edb85964f57d1b9","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"app/Dockerfile\":\"ef19d51d253e225b\"},\"settings\":{\"base image 127.0.0.1:29011/acme/os:1.0.0\":\"sha256:236f75363d0ee011c1f9445117f4e44759117566ed1bda74ede80697fa46acd9\",\"context\":\"app\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump vendor tested tool app\"}","dev.pinbot.stamp":"20261231-010437-923b52883","org.opencontainers.image.created":"2026-12-31T01:04:37Z","org.opencontainers.image.revision":"923b52883c3d71cf5e7a7816d98799e3dd04571f","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"app","org.opencontainers.image.version":"20261231-010437-923b52883"}},"created":"2026-12-31T01:04:38.784023223Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:04:38.784023223Z","created_by":"COPY Dockerfile / # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjUxZjlhY2RhMjE5NTMyZWU1YjRlNmYzZTNlNGZmZDAwNjAxZjIwNWI5YTg3MGM0N2MxMTE3NzhmMzVjMDEzNmMifSx7ImRpZ2VzdCI6InNoYTI1Njo1NzAxZDg1YmI3NjljYzBjNmMwNzA0NzVkNGQ3MjVlODA5OThjODc3YzAyZGJmNTc5ZDhjZTY0NzdkOGI3MDczIn0seyJkaWdlc3QiOiJzaGEyNTY6NWMxZTFmZDkwODNlNDI2OTc5Nzk2YTJjYmY0Mjc4M2ZjMTBiMTZiNTdiODA1ZGQ4YmY4ZDE0ZDkzNzQ5NzY1MyJ9LHsibGF5ZXJzIjpbeyJsYXllciI6MSwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowNDozOC43ODQ0NDQwMTFaIn1dLCJkaWdlc3QiOiJzaGEyNTY6YjNlMjViNzA3ODRhM2JlMjZmMmI2M2ViYjg2MTRkOTZhOWEwNDY4ZTRjYjQwY2VlMzUyNmM4NDkxZmU4NDMyNCIsImlucHV0cyI6W1t7ImxpbmsiOjF9LHsibGluayI6Mn1dLFt7ImxpbmsiOjB9XV19XQ==","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:5e0791b17713d54c7c7084d5a139b8f709c78351b238b536b0d1da4c644c3403","sha256:6499a72403913f113ef3879b8e7ffc15e9be75ab5ed9d214d74dbd98e6913739"]}}'
    sha256:fcfee4f347047f7d9d110d95325c6ea1229b774dca6dd664f27f13ab83c43d1d: !!binary |
      H4sIAAAAAAAA/3LJT85OLUrLzElloBkwMDAwMDMxYTCAAHTawMDMlMHQ1NjQ1NjI1MDEjMHA0NDI
      xJhBwQBmAC1BaXFJYhGDAcV2oXkKJjzYgVuQv6+CoZG5noGegZ6hlZGlgaGhfmJybqp+frGVIUiU
      y9k/IFIBkU4U9LlgmkfBKBgFo2AUDFkAGACAlCN4AAgAAA==
    sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2074,
            "digest": "sha256:117ea4c71bde88299b6b1d4aa657666dc842414b85ab461a3c1d4377bbdbfaa9"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 228,
               "digest": "sha256:4473566de4d268098dfbb79e9cb338f29cab38b0510c6315051e15e4e8a491f7"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 148,
               "digest": "sha256:fcfee4f347047f7d9d110d95325c6ea1229b774dca6dd664f27f13ab83c43d1d"
            }
         ]
      }
    sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5: '{"manifests":[{"digest":"sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":731}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:3ea21df1e4768a72dfc94bfa9e3d699858bac926a9e35525a4392c5381315589: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"Labels":{"dev.pinbot.fingerprint":"cd2a0e59e81d709833e17aa34a0d46d2a3e71ffba1363e14aef7692819abdf2b","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"app/Dockerfile\":\"f7d489ad3127a094\"},\"settings\":{\"base image 127.0.0.1:29011/acme/os:1.0.1\":\"sha256:c1d8b7f98156fc0faf20dfbc97b838a8ac1765cd2d2c9daaefdc2195caf8b34f\",\"context\":\"app\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot upgrade app\"}","dev.pinbot.stamp":"20261231-010448-5f2d86754","org.opencontainers.image.created":"2026-12-31T01:04:48Z","org.opencontainers.image.revision":"5f2d867542f92bc8b96f35df9f4a9f29ad6c283d","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"app","org.opencontainers.image.version":"20261231-010448-5f2d86754"}},"created":"2026-12-31T01:04:49.870384778Z","history":[{"created":"2026-01-01T00:00:00Z"},{"created":"2026-12-31T01:04:49.870384778Z","created_by":"COPY Dockerfile / # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3siZGlnZXN0Ijoic2hhMjU2OjdmOGM1ZGNjNGQyMmNlYTVlYTM4NDFjYjUwMDhkMjE0N2RjOTM0ZjFkODcwODIwODg3MjNhYmZhMTE3M2UyNzYifSx7ImRpZ2VzdCI6InNoYTI1NjpiMzFiNjU5MGIyYjBlNTk3MWQxYmEwZGQ1YmE0NTE4MjkyMzNiZWRiZjNjYzE5MmI4Zjg1YWJiNmQ0MzJhMmI0In0seyJsYXllcnMiOlt7ImxheWVyIjoxLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTMxVDAxOjA0OjQ5Ljg3MDg3NzA2WiJ9XSwiZGlnZXN0Ijoic2hhMjU2OmIzZTI1YjcwNzg0YTNiZTI2ZjJiNjNlYmI4NjE0ZDk2YTlhMDQ2OGU0Y2I0MGNlZTM1MjZjODQ5MWZlODQzMjQiLCJpbnB1dHMiOltbeyJsaW5rIjowfSx7ImxpbmsiOjF9XSxbeyJsaW5rIjozfV1dfSx7ImRpZ2VzdCI6InNoYTI1NjpjYzNhN2NlYmY5MWZjMjk1ZGQ2Y2U5ZWIzODMyZjBkZTk3NjYzNTQwOGMwZDZlMzYzZjc5OWJiMzFhZDVlMzQ4In1d","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:07757dcbb1e3f9ab20b59a16b9464a27444aa27c1286173c2df1d199e2730097","sha256:ed53a4d9de181d923b09655bce3596a824f84b040b6d539dcc2e697f0101296b"]}}'
    sha256:1f7ba3c6e279ba9228ee1cbf2c3a8aea1ba21a4b223bcde23cb14c0645f2f429: !!binary |
      H4sIAAAAAAAA/3LJT85OLUrLzElloBkwMDAwMDMxYTCAAHTawMDMlMHQ1NjQ1NjI1MDMkMHA0NDI
      xIBBwQBmAC1BaXFJYhGDAcV2oXkKJjzYgVuQv6+CoZG5noGegZ6hlZGlgaGhfmJybqp+frGVIUiM
      y9k/IFIBkU4U9LlgmkfBKBgFo2AUDFkAGADKtrWYAAgAAA==
    sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 2054,
            "digest": "sha256:3ea21df1e4768a72dfc94bfa9e3d699858bac926a9e35525a4392c5381315589"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 228,
               "digest": "sha256:79d4092c7eddf8f2cfa19c3650560e0e204842584ae3c35d7fde5036bd9165ae"
            },
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 148,
               "digest": "sha256:1f7ba3c6e279ba9228ee1cbf2c3a8aea1ba21a4b223bcde23cb14c0645f2f429"
            }
         ]
      }
    sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b: '{"manifests":[{"digest":"sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":731}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:5688bec1499c875e8bd39b02f1b048675b360a93d7edc514646fe28e3081b418: '{"checks": [{"check": "built-in gates", "command": [], "commit": "b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7", "counts": {}, "digest": "sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot upgrade app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:50Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 376, "new": 376, "pinned": 376}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7", "digest": "sha256:a9a831c46b5acf46339e311a0c225e276dafbf0296ff33d2fd510f2a3704806b", "name": "app", "pinned_digest": "sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5", "provenance": {"command": "pinbot upgrade app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:50Z", "who": "A maintainer"}, "reasons": ["app/Dockerfile changed"], "version": 1}'
    sha256:3cbdda896003bf90f34d0555af719bc5503639150aa752267bb2baf4f7506ed8: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:5688bec1499c875e8bd39b02f1b048675b360a93d7edc514646fe28e3081b418","mediaType":"application/vnd.pinbot.summary.v1+json","size":1102}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:32bb83933b8af08ed94c1495b7a5f319132dd9ae48920951cead05646277ca48: '{"checks": [{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:40Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 376, "new": 376}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "digest": "sha256:e69dc0b9881f8831f9bec739ec13c728f277acd29683f5d69f56dab6a74a24c5", "name": "app", "pinned_digest": "", "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:42Z", "who": "A maintainer"}, "reasons": ["it has no pin yet"], "version": 1}'
    sha256:0a3ed6723f6e47c2818c15ea3ee6115e14ff7eed7d9d4ef03ba5485c87126ad1: '{"artifactType":"application/vnd.pinbot.summary.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:32bb83933b8af08ed94c1495b7a5f319132dd9ae48920951cead05646277ca48","mediaType":"application/vnd.pinbot.summary.v1+json","size":1043}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:3b14bfa1575ee0a0eab97923345277c5bd8460d5b64c455dbe4e33f49bd74112: '{"broken": [], "digest": "sha256:513a00a31c2115f8f4e9336bf124be575337e728690e1508a85b48ecf695433f", "exit_code": 0, "inventory": {"apk": {"libvendor": "1.0"}}, "tests": [], "version": 1}'
    sha256:d7530ce10c021df179c57fb2e814687f5afd2769291b183a7ed8341d625c2ebb: '{"artifactType":"application/vnd.pinbot.baseline.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:3b14bfa1575ee0a0eab97923345277c5bd8460d5b64c455dbe4e33f49bd74112","mediaType":"application/vnd.pinbot.baseline.v1+json","size":186}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:eb220f1b0f15f3f4d06fa55f6b0f57f25ee6d5b1a9622c6be0e26c5e286c64e4: '{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e", "inventory": {"apk": {"libvendor": "1.1"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libvendor": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:40Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095272, "new": 231, "pinned": 1095272}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:8d371c73b718a929bf0f42b8c0e210499dc1c637b0961c826b98d1b7e387522d: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:eb220f1b0f15f3f4d06fa55f6b0f57f25ee6d5b1a9622c6be0e26c5e286c64e4","mediaType":"application/vnd.pinbot.evidence.v1+json","size":679}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:78e07cb0c94592ac76a52177a289f02e5e64b7cd49c816edfcf97ac900388234: '{"check": "smoke", "command": ["sh", "-c", "true"], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f7dcfcc52c97c100ee7c2f484ecce2cd4bae3401d0685d33e23b69d50484246e", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:41Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:5709a9b0899ce4158d51c12c4d2e929fae9dc5535f49496009b53a9e293b9efe: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:78e07cb0c94592ac76a52177a289f02e5e64b7cd49c816edfcf97ac900388234","mediaType":"application/vnd.pinbot.evidence.v1+json","size":587}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:ddf4c231799439a0a5d80bd5bc91559fa61734b6002b2cb1296281c888cf30d3: '{"broken": [], "digest": "sha256:630aba3aefee080a676d2e36f6fc71fdc01392f2fcbac723a3897db8364eab09", "exit_code": 0, "inventory": {"apk": {"libtested": "1.0"}}, "tests": [], "version": 1}'
    sha256:46ab9215b0c341a7d761c25961aefe9caf3543b25fcf432871445fb52154c763: '{"artifactType":"application/vnd.pinbot.baseline.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:ddf4c231799439a0a5d80bd5bc91559fa61734b6002b2cb1296281c888cf30d3","mediaType":"application/vnd.pinbot.baseline.v1+json","size":186}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:f74c680a8878424c74792df4716e2444ab1742ef2b5b8d1a0632168ee970afe7: '{"broken": [], "digest": "sha256:630aba3aefee080a676d2e36f6fc71fdc01392f2fcbac723a3897db8364eab09", "exit_code": 1, "inventory": {}, "tests": [["good", "", "", "", "", "", "unit.xml", "passed"], ["bad", "", "", "", "", "", "unit.xml", "failed"]], "version": 1}'
    sha256:89a83b03bd502c7fd918c15a01302478f2650fa5e16f9bf63acaaf0c9539836f: '{"artifactType":"application/vnd.pinbot.baseline.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:f74c680a8878424c74792df4716e2444ab1742ef2b5b8d1a0632168ee970afe7","mediaType":"application/vnd.pinbot.baseline.v1+json","size":260}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:f9cf845fbb6f326621ae5202266af6d2832108ef9356e7e7a465cd90326bea84: '{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be", "inventory": {"apk": {"libtested": "2.0"}}, "links": [], "metrics": {}, "pinned_inventory": {"apk": {"libtested": "1.0"}}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:41Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 1095383, "new": 342, "pinned": 1095358}, "tests": {}, "version": 1, "waived": {}, "warnings": [], "where": "native"}'
    sha256:c03285ad5c3a9f3e1d5af9bcb3478d53f5dca5900084e0d1c6f7cbc99c66dde2: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:f9cf845fbb6f326621ae5202266af6d2832108ef9356e7e7a465cd90326bea84","mediaType":"application/vnd.pinbot.evidence.v1+json","size":679}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:f7c7a0bb70fc79dbdaef9856a668e95ce50798113997d01308ed5c2a07131267: '{"check": "unit", "command": ["sh", "-c", "cp /unit.xml \"$PINBOT_OUT\" && ! grep -q failure /unit.xml"], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {"already failing": 1, "passed": 1}, "digest": "sha256:f5c82b471888aeb41eab75d836a6ecb543df970316e81dde438562ac627f65be", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:42Z", "who": "A maintainer"}, "result": "passed", "roster": "dw5gdnBCDzcvBdS2SopG7g==", "sizes": {}, "tests": {"already failing": ["bad"]}, "version": 1, "waived": {}, "warnings": ["a command after the tests does not run when one fails, even if excused; give it its own check"], "where": "native"}'
    sha256:1794884e33ef09923f0169872e0d91a3c80e0ba4ab9b6e33caf02bd1a4b29514: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:f7c7a0bb70fc79dbdaef9856a668e95ce50798113997d01308ed5c2a07131267","mediaType":"application/vnd.pinbot.evidence.v1+json","size":819}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:82beb16fec1c1a9a6c954cbcdb0c830ab96a1d9e24d20240ad0712f695d8b94e: '{"check": "built-in gates", "command": [], "commit": "41003e6078e949a9ba90d46e9ce09a78201db264", "counts": {}, "digest": "sha256:5acd472259eb3770ac389782959095a24216bfb1e88c18d2367c919350a70036", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot upgrade tool", "machine": "vm", "run": "", "when": "2026-12-31T01:04:46Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 378, "new": 378, "pinned": 378}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:72840d778301c7f2bc1224d7e64f124bd0b0056bdadee53b5a9818692e8304d1: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:82beb16fec1c1a9a6c954cbcdb0c830ab96a1d9e24d20240ad0712f695d8b94e","mediaType":"application/vnd.pinbot.evidence.v1+json","size":658}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:f124447dc15ce27548b68183ba9cd257ac5a579ba48fc0506fd86d84966a01aa: '{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:96f9efb797958fe30c895754d195fcbd03d50a7568f46f341fb52793d87456ce", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:39Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 378, "new": 378}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:0bfb13aa8e386b3238bf3105ee727d503fc09cad372d5f081a832d24693e7197: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:f124447dc15ce27548b68183ba9cd257ac5a579ba48fc0506fd86d84966a01aa","mediaType":"application/vnd.pinbot.evidence.v1+json","size":658}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:d877f418d1696b9e825740074a85ff034cfa2b237e93959ecce8d364aeda48c0: '{"check": "built-in gates", "command": [], "commit": "923b52883c3d71cf5e7a7816d98799e3dd04571f", "counts": {}, "digest": "sha256:25d8677220a4c32ece3c73a6ff960dae400cf62ccf033db48952e90e2b7c4054", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot bump vendor tested tool app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:40Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 376, "new": 376}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:52010acb7a40185a6d9548fbaf16e5ba2a49686503902620341d41f1a9498f44: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:d877f418d1696b9e825740074a85ff034cfa2b237e93959ecce8d364aeda48c0","mediaType":"application/vnd.pinbot.evidence.v1+json","size":658}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:edaad00464a1fe25916e3bc2af98f922a269db1c6c64c88f566c19ba0f7ec16e: '{"check": "built-in gates", "command": [], "commit": "b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7", "counts": {}, "digest": "sha256:4af911870c31127531689d433f254321a2f4fb283bfa7b135cfb1af657845d40", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": [], "provenance": {"command": "pinbot upgrade app", "machine": "vm", "run": "", "when": "2026-12-31T01:04:50Z", "who": "A maintainer"}, "result": "passed", "roster": "", "sizes": {"image": 376, "new": 376, "pinned": 376}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:c35bd1bf25443da77f326f58ba231f7b9047946a18c983562f6f02295458cb35: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:edaad00464a1fe25916e3bc2af98f922a269db1c6c64c88f566c19ba0f7ec16e","mediaType":"application/vnd.pinbot.evidence.v1+json","size":657}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:c92301cf28b30a67095a4ad63490ccebeb1c3243e21303fe4679194564994b2f: '{"architecture":"amd64","config":{"Env":["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"],"WorkingDir":"/","Labels":{"dev.pinbot.fingerprint":"8d226c713e883b63bca0b7d17ac9b825ae53996ac23828f87a907b2bc67c9d52","dev.pinbot.inputs":"{\"depth\":2,\"files\":{\"large/Dockerfile\":\"6f1373ac0dab65d5\"},\"settings\":{\"context\":\"large\",\"platforms\":\"linux/amd64\"},\"version\":1}","dev.pinbot.provenance":"{\"who\": \"A maintainer\", \"when\": \"\", \"machine\": \"vm\", \"run\": \"\", \"command\": \"pinbot bump large\"}","dev.pinbot.stamp":"20261231-010452-b503ed0aa","org.opencontainers.image.created":"2026-12-31T01:04:52Z","org.opencontainers.image.revision":"b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7","org.opencontainers.image.source":"http://127.0.0.1:42757/acme/widgets","org.opencontainers.image.title":"large","org.opencontainers.image.version":"20261231-010452-b503ed0aa"}},"created":"2026-12-31T01:04:52.80699606Z","history":[{"created":"2026-12-31T01:04:52.80699606Z","created_by":"COPY Dockerfile / # buildkit","comment":"buildkit.dockerfile.v0"}],"moby.buildkit.cache.v0":"W3sibGF5ZXJzIjpbeyJsYXllciI6MCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0zMVQwMTowNDo1Mi44MDc5MjQxMzhaIn1dLCJkaWdlc3QiOiJzaGEyNTY6MjYzNzI2MjZjNmM0ZWRhNTZjNDVhN2YzZjE2ZjBkNmY0MGQ5ZTJhMmYyYjQ3YzJhYjNjZjFhOTRiN2NlNmRmOCIsImlucHV0cyI6W1t7ImxpbmsiOjF9XV19LHsiZGlnZXN0Ijoic2hhMjU2Ojk0ODUyOWNjN2ZiYmFiOGM3MGZiN2YwOWFkZGVhZjc2MzdkZDc1YmMyMDJkZTRlNTcyZTUxNTU0OGJmMmFiMmYifV0=","os":"linux","rootfs":{"type":"layers","diff_ids":["sha256:0544802d488f43f5005e0fc746fd9c14366884db32d1cfd6b2b375e4c85f74b9"]}}'
    sha256:513596d5d3e8353e6de740b625894b971d5c8e369e8e090684cd92bff1952b94: !!binary |
      H4sIAAAAAAAA/3LJT85OLUrLzElloBkwMDAwMDMxYTCAAHTawMDYnMHQ1NjQ1NjI1MDMhMHA0NDI
      xIhBwQBmAC1BaXFJYhGDAcV2oXkKJjzYgVuQv69CcXJRYklyBpezf0CkAiJFKOhzwZSNglEwCkbB
      KBhmADAA5Jg2EgAIAAA=
    sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79: |-
      {
         "schemaVersion": 2,
         "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
         "config": {
            "mediaType": "application/vnd.docker.container.image.v1+json",
            "size": 1588,
            "digest": "sha256:c92301cf28b30a67095a4ad63490ccebeb1c3243e21303fe4679194564994b2f"
         },
         "layers": [
            {
               "mediaType": "application/vnd.docker.image.rootfs.diff.tar.gzip",
               "size": 128,
               "digest": "sha256:513596d5d3e8353e6de740b625894b971d5c8e369e8e090684cd92bff1952b94"
            }
         ]
      }
    sha256:da470ae6a8869ce29209d84b5230c307bacda83ed0db61a62f64d76a16e5b8a2: '{"manifests":[{"digest":"sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79","mediaType":"application/vnd.docker.distribution.manifest.v2+json","platform":{"architecture":"amd64","os":"linux"},"size":524}],"mediaType":"application/vnd.docker.distribution.manifest.list.v2+json","schemaVersion":2}'
    sha256:b94df31f5bff2efe3c6d4cc6f0cd3506fcd6866bc9dc733dc350cbb6414e81ee: '{"check": "built-in gates", "command": [], "commit": "b503ed0aaa5029b7ca4415aa2ab4c1b73cb441e7", "counts": {}, "digest": "sha256:3a4ed47a790fdddc928f5b03760f71beea6364af0a27d1d8c6f6f1520b4b9d79", "inventory": {}, "links": [], "metrics": {}, "pinned_inventory": {}, "platform": "linux/amd64", "problems": ["it is 128 B compressed, 118 B over max_size (10 B)"], "provenance": {"command": "pinbot bump large", "machine": "vm", "run": "", "when": "2026-12-31T01:04:53Z", "who": "A maintainer"}, "result": "failed", "roster": "", "sizes": {"image": 128, "new": 128}, "tests": {}, "version": 1, "waived": {}, "warnings": ["it has no working /bin/sh, so its packages are unknown"], "where": "native"}'
    sha256:811f65ec1f2653dbdf0beddcaceb69a3489ce05b480ee8b45af13633138e34fc: '{"artifactType":"application/vnd.pinbot.evidence.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:b94df31f5bff2efe3c6d4cc6f0cd3506fcd6866bc9dc733dc350cbb6414e81ee","mediaType":"application/vnd.pinbot.evidence.v1+json","size":693}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
    sha256:89bc1a7df6feb2a3a543c0989e3bad6d402ef61582e0698554e8465d19e720e2: '{"reason": "the build for linux/amd64 failed: process \"/bin/sh -c exit 7\" did not complete successfully: exit code: 7", "stamp": "20261231-010454-b503ed0aa", "version": 1}'
    sha256:10b7a7698ad854bfdf826936a970b88d5f43cdf25201481cab07b671682c7114: '{"artifactType":"application/vnd.pinbot.failure.v1+json","config":{"digest":"sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","mediaType":"application/vnd.oci.empty.v1+json","size":2},"layers":[{"digest":"sha256:89bc1a7df6feb2a3a543c0989e3bad6d402ef61582e0698554e8465d19e720e2","mediaType":"application/vnd.pinbot.failure.v1+json","size":173}],"mediaType":"application/vnd.oci.image.manifest.v1+json","schemaVersion":2}'
