# What pinbot at 29c9a11 wrote. Made by tests/released/record.py; do not edit.
pinbot plan --check-access --json:
  exit code: 0
  json:
    commit: <commit>
    branch_commit: ''
    tree: <40 hex>
    stamp: <stamp>
    images:
    - name: ci_cpu
      action: build
      reasons:
      - <str>
      help: <str>
      pin: <registry>/ci-cpu:<old stamp>
      pinned_digest: sha256:<old digest>
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          LEVEL: '1'
      bases:
        <base>: sha256:<64 hex>
      parents: {}
      settings:
        platforms: linux/amd64
        context: images/cpu
        argument LEVEL: '1'
        base image <base>: sha256:<64 hex>
      files_hash: <64 hex>
      fingerprint: <fingerprint>
      to_build:
      - linux/amd64
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_held
      action: held
      reasons:
      - <str>
      help: <str>
      pin: <registry>/ci-held:<old stamp>
      pinned_digest: ''
      proposed: ''
      platforms: []
      source: ''
      tag: ''
      args: {}
      bases: {}
      parents: {}
      settings: {}
      files_hash: ''
      fingerprint: ''
      to_build: []
      no_cache: false
      not_before: <int>
      uncommitted: []
    version: 1
    changed: true
  outputs:
    matrix:
      wave-1:
      - name: <str>
        images: ci_cpu
        platform: linux/amd64
        runner: default
        runs-on:
        - ubuntu-24.04
      checks:
      - name: <str>
        images: ci_cpu
        platform: linux/amd64
        runner: gpu
        runs-on:
        - self-hosted
        - gpu
    plan: <packed>
    changed: 'true'
pinbot build ci_cpu --platform linux/amd64 --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: built
      reasons:
      - <str>
      error: null
      checks: []
    pull_request: null
  outputs:
    changed: 'true'
pinbot promote ci_cpu --json:
  exit code: 1
  json:
    changed: false
    images:
    - name: ci_cpu
      result: failed
      reasons:
      - <str>
      error:
        message: <str>
        help: <str>
      checks:
      - check: built-in gates
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: ''
        where: ''
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
      - check: conv
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: ''
        where: ''
        problems:
        - <str>
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
      - check: unit
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: ''
        where: ''
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
    pull_request: null
  outputs:
    changed: 'false'
pinbot validate ci_cpu --platform linux/amd64 --runner default --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: validated
      reasons:
      - <str>
      error: null
      checks:
      - check: built-in gates
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes:
          image: <int>
          new: <int>
          pinned: <int>
        version: 1
      - check: unit
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts:
          passed: 1
          already failing: 1
        tests:
          already failing:
          - bad
        metrics:
          seconds:
            value: 3.0
            limit: <= 2x
            pinned: 3.0
        links: []
        sizes: {}
        version: 1
    pull_request: null
  outputs:
    changed: 'true'
pinbot validate ci_cpu --platform linux/amd64 --runner gpu --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: validated
      reasons:
      - <str>
      error: null
      checks:
      - check: conv
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: <commit>
        where: ''
        problems:
        - <str>
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
    pull_request: null
  outputs:
    changed: 'true'
pinbot validate --staging-only --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: validated
      reasons:
      - <str>
      error: null
      checks:
      - check: staging CI
        platform: ''
        digest: sha256:<new digest>
        result: passed
        commit: <commit>
        where: ''
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links:
        - - <str>
          - <str>
        - - <str>
          - <str>
        sizes: {}
        version: 1
      - check: built-in gates
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes:
          image: <int>
          new: <int>
          pinned: <int>
        version: 1
      - check: conv
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: ''
        where: ''
        problems:
        - <str>
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
      - check: unit
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts:
          already failing: 1
          passed: 1
        tests:
          already failing:
          - bad
        metrics:
          seconds:
            limit: <= 2x
            pinned: 3.0
            value: 3.0
        links: []
        sizes: {}
        version: 1
    - name: ci_held
      result: held
      reasons:
      - <str>
      error: null
      checks: []
    pull_request: null
  outputs:
    changed: 'true'
pinbot promote --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: promoted
      reasons:
      - <str>
      error: null
      checks:
      - check: staging CI
        platform: ''
        digest: sha256:<new digest>
        result: passed
        commit: <commit>
        where: ''
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links:
        - - <str>
          - <str>
        - - <str>
          - <str>
        sizes: {}
        version: 1
      - check: built-in gates
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes:
          image: <int>
          new: <int>
          pinned: <int>
        version: 1
      - check: conv
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: not run
        commit: ''
        where: ''
        problems:
        - <str>
        warnings: []
        counts: {}
        tests: {}
        metrics: {}
        links: []
        sizes: {}
        version: 1
      - check: unit
        platform: linux/amd64
        digest: sha256:<64 hex>
        result: passed
        commit: <commit>
        where: native
        problems: []
        warnings: []
        counts:
          already failing: 1
          passed: 1
        tests:
          already failing:
          - bad
        metrics:
          seconds:
            limit: <= 2x
            pinned: 3.0
            value: 3.0
        links: []
        sizes: {}
        version: 1
    - name: ci_held
      result: held
      reasons:
      - <str>
      error: null
      checks: []
    pull_request: null
  outputs:
    changed: 'true'
pinbot propose --json:
  exit code: 0
  json:
    changed: true
    images:
    - name: ci_cpu
      result: proposed
      reasons:
      - <str>
      error: null
      checks: []
    - name: ci_held
      result: held
      reasons:
      - <str>
      error: null
      checks: []
    pull_request:
      outcome: opened
      branch: pinbot/bump
      url: <github>/acme/widgets/pull/1
      title: <str>
      body: <str>
  outputs:
    changed: 'true'
    pull-request-url: <github>/acme/widgets/pull/1
pinbot bump --json:
  exit code: 0
  json:
    changed: false
    images:
    - name: ci_cpu
      result: proposed
      reasons:
      - <str>
      error: null
      checks: []
    - name: ci_held
      result: held
      reasons:
      - <str>
      error: null
      checks: []
    pull_request:
      outcome: unchanged
      branch: pinbot/bump
      url: <github>/acme/widgets/pull/1
      title: <str>
      body: <str>
  outputs:
    changed: 'false'
    pull-request-url: <github>/acme/widgets/pull/1
labels:
  dev.pinbot.fingerprint: <fingerprint>
  dev.pinbot.inputs:
    depth: 3
    files:
      images/cpu/Dockerfile: <16 hex>
      images/cpu/installed: <16 hex>
    settings:
      argument LEVEL: '1'
      base image <base>: sha256:<64 hex>
      context: images/cpu
      platforms: linux/amd64
    version: 1
  dev.pinbot.stamp: <stamp>
  org.opencontainers.image.created: <time>Z
  org.opencontainers.image.revision: <commit>
  org.opencontainers.image.source: <github>/acme/widgets
  org.opencontainers.image.title: ci_cpu
  org.opencontainers.image.version: <stamp>
staging:
- tag: <stamp>
- tag: cache-b09ba05836fa-linux-amd64
- tag: evidence-<40 of new digest>-<40 hex>
  mediaType: application/vnd.oci.image.manifest.v1+json
  artifactType: application/vnd.pinbot.evidence.v1+json
  config: application/vnd.oci.empty.v1+json
  layers:
  - application/vnd.pinbot.evidence.v1+json
  document:
    check: staging CI
    commit: <commit>
    counts: {}
    digest: sha256:<new digest>
    inventory: {}
    links:
    - - <str>
      - <str>
    - - <str>
      - <str>
    metrics: {}
    pinned_inventory: {}
    platform: ''
    problems: []
    result: passed
    sizes: {}
    tests: {}
    version: 1
    warnings: []
    where: ''
- tag: evidence-<40 hex>-<40 hex>
  mediaType: application/vnd.oci.image.manifest.v1+json
  artifactType: application/vnd.pinbot.evidence.v1+json
  config: application/vnd.oci.empty.v1+json
  layers:
  - application/vnd.pinbot.evidence.v1+json
  document:
    check: unit
    commit: <commit>
    counts:
      already failing: 1
      passed: 1
    digest: sha256:<64 hex>
    inventory: {}
    links: []
    metrics:
      seconds:
        limit: <= 2x
        pinned: 3.0
        value: 3.0
    pinned_inventory: {}
    platform: linux/amd64
    problems: []
    result: passed
    sizes: {}
    tests:
      already failing:
      - bad
    version: 1
    warnings: []
    where: native
- tag: evidence-<40 hex>-<40 hex>
  mediaType: application/vnd.oci.image.manifest.v1+json
  artifactType: application/vnd.pinbot.evidence.v1+json
  config: application/vnd.oci.empty.v1+json
  layers:
  - application/vnd.pinbot.evidence.v1+json
  document:
    check: built-in gates
    commit: <commit>
    counts: {}
    digest: sha256:<64 hex>
    inventory:
      apk:
        zlib: '2.0'
    links: []
    metrics: {}
    pinned_inventory:
      apk:
        zlib: '1.0'
    platform: linux/amd64
    problems: []
    result: passed
    sizes:
      image: <int>
      new: <int>
      pinned: <int>
    tests: {}
    version: 1
    warnings: []
    where: native
- tag: fp-<fingerprint>-linux-amd64
production:
- tag: <old stamp>
- tag: <stamp>
- tag: summary-<new digest>
  mediaType: application/vnd.oci.image.manifest.v1+json
  artifactType: application/vnd.pinbot.summary.v1+json
  config: application/vnd.oci.empty.v1+json
  layers:
  - application/vnd.pinbot.summary.v1+json
  document:
    checks:
    - check: built-in gates
      commit: <commit>
      counts: {}
      digest: sha256:<64 hex>
      inventory:
        apk:
          zlib: '2.0'
      links: []
      metrics: {}
      pinned_inventory:
        apk:
          zlib: '1.0'
      platform: linux/amd64
      problems: []
      result: passed
      sizes:
        image: <int>
        new: <int>
        pinned: <int>
      tests: {}
      version: 1
      warnings: []
      where: native
    - check: unit
      commit: <commit>
      counts:
        already failing: 1
        passed: 1
      digest: sha256:<64 hex>
      inventory: {}
      links: []
      metrics:
        seconds:
          limit: <= 2x
          pinned: 3.0
          value: 3.0
      pinned_inventory: {}
      platform: linux/amd64
      problems: []
      result: passed
      sizes: {}
      tests:
        already failing:
        - bad
      version: 1
      warnings: []
      where: native
    - check: conv
      commit: ''
      counts: {}
      digest: sha256:<64 hex>
      inventory: {}
      links: []
      metrics: {}
      pinned_inventory: {}
      platform: linux/amd64
      problems:
      - <str>
      result: not run
      sizes: {}
      tests: {}
      version: 1
      warnings: []
      where: ''
    - check: staging CI
      commit: <commit>
      counts: {}
      digest: sha256:<new digest>
      inventory: {}
      links:
      - - <str>
        - <str>
      - - <str>
        - <str>
      metrics: {}
      pinned_inventory: {}
      platform: ''
      problems: []
      result: passed
      sizes: {}
      tests: {}
      version: 1
      warnings: []
      where: ''
    commit: <commit>
    digest: sha256:<new digest>
    name: ci_cpu
    pinned_digest: sha256:<old digest>
    reasons:
    - <str>
    version: 1
staging branch:
  trailers:
  - 'Pinbot-Tree: <40 hex>'
  - 'Signed-off-by: A maintainer <maintainer@example.com>'
  pins:
    ci_cpu: <registry>/staging/ci_cpu:<stamp>
    ci_held: <registry>/ci-held:<old stamp>
proposal:
  branch: pinbot/bump
  base: main
  marker:
    version: 1
    keys:
      ci_cpu: <16 of fingerprint>
    state: <16 hex>
    unfinished: false
  trailers:
  - 'Pinbot-Move: ci_cpu <registry>/ci-cpu:<old stamp> <registry>/ci-cpu:<stamp>@sha256:<new digest> <fingerprint>'
  - 'Pinbot-Tree: <40 hex>'
  - 'Signed-off-by: A maintainer <maintainer@example.com>'
  pins:
    ci_cpu: <registry>/ci-cpu:<stamp>
    ci_held: <registry>/ci-held:<old stamp>
pinbot get ci_cpu --at HEAD^:
  exit code: 0
  printed: |
    <registry>/ci-cpu:<old stamp>
  outputs:
    ref: <registry>/ci-cpu:<old stamp>
pinbot list --json:
  exit code: 0
  json:
    ci_cpu: <registry>/ci-cpu:<stamp>
    ci_held: <registry>/ci-held:<old stamp>
  outputs:
    pins:
      ci_cpu: <registry>/ci-cpu:<stamp>
      ci_held: <registry>/ci-held:<old stamp>
pinbot status --json:
  exit code: 0
  json:
  - name: ci_cpu
    reference: <registry>/ci-cpu:<stamp>
    state: ok
    digest: sha256:<new digest>
    created: <int>
    size: <int>
    platforms:
    - linux/amd64
    stale: false
    reasons: []
    hold: null
    newer_tag: null
    errors: []
    help: null
  - name: ci_held
    reference: <registry>/ci-held:<old stamp>
    state: ok
    digest: sha256:<old digest>
    created: <int>
    size: <int>
    platforms:
    - linux/amd64
    stale: null
    reasons: []
    hold: it builds the last release
    newer_tag: null
    errors: []
    help: null
  outputs: {}
pinbot history ci_cpu --json:
  exit code: 0
  json:
  - date: <time>+00:00
    commit: <40 hex>
    reference: <registry>/ci-cpu:<stamp>
    subject: <str>
  - date: <time>+00:00
    commit: <commit>
    reference: <registry>/ci-cpu:<old stamp>
    subject: <str>
  outputs: {}
pinbot diff ci_cpu --json:
  exit code: 0
  json:
    from: <registry>/ci-cpu:<old stamp>
    to: <registry>/ci-cpu:<stamp>
    platforms:
      linux/amd64:
        sizes:
          image: <int>
          new: <int>
          pinned: <int>
        changes:
        - source: apk
          name: zlib
          old: '1.0'
          new: '2.0'
          notable: true
  outputs: {}
pinbot resolve ci_cpu:
  exit code: 0
  outputs: {}
resolved: <registry>/ci-cpu:<stamp>
pinbot get ci_absent:
  exit code: 2
  printed: ''
  outputs: {}
pinbot run ci_cpu -- true:
  exit code: 3
  outputs: {}
pinbot set ci_cpu:
  exit code: 0
  outputs:
    changed: 'true'
pinbot check --json:
  exit code: 1
  json:
  - level: error
    name: ci_cpu
    file: Jenkinsfile
    line: 1
    message: <str>
    help: <str>
  - level: warning
    name: ci_cpu
    file: ci/docker-images.ini
    line: 2
    message: <str>
    help: <str>
  - level: warning
    name: ci_held
    file: ci/docker-images.ini
    line: 3
    message: <str>
    help: <str>
  outputs: {}
pinbot rollback ci_cpu --json:
  exit code: 0
  json:
    changed: true
    pins:
      ci_cpu: <registry>/ci-cpu:<old stamp>
    pull_request:
      outcome: opened
      branch: pinbot/rollback-ci_cpu
      url: <github>/acme/widgets/pull/2
      title: <str>
      body: <str>
  outputs:
    changed: 'true'
    pull-request-url: <github>/acme/widgets/pull/2
rollback:
  branch: pinbot/rollback-ci_cpu
  base: main
  marker:
    version: 1
    keys: {}
    state: <16 hex>
    unfinished: false
  trailers:
  - 'Pinbot-Rollback: ci_cpu'
  - 'Pinbot-Move: ci_cpu <registry>/ci-cpu:<stamp> <registry>/ci-cpu:<old stamp>@sha256:<old digest> -'
  - 'Pinbot-Tree: <40 hex>'
  - 'Signed-off-by: A maintainer <maintainer@example.com>'
  pins:
    ci_cpu: <registry>/ci-cpu:<old stamp>
    ci_held: <registry>/ci-held:<old stamp>
pinbot plan --json:
  exit code: 0
  json:
    commit: <40 hex>
    branch_commit: ''
    tree: <40 hex>
    stamp: <stamp>
    images:
    - name: ci_cpu
      action: declined
      reasons:
      - <str>
      help: <str>
      pin: <registry>/ci-cpu:<old stamp>
      pinned_digest: sha256:<old digest>
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          LEVEL: '1'
      bases:
        <base>: sha256:<64 hex>
      parents: {}
      settings:
        platforms: linux/amd64
        context: images/cpu
        argument LEVEL: '1'
        base image <base>: sha256:<64 hex>
      files_hash: <64 hex>
      fingerprint: <fingerprint>
      to_build: []
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_held
      action: held
      reasons:
      - <str>
      help: <str>
      pin: <registry>/ci-held:<old stamp>
      pinned_digest: ''
      proposed: ''
      platforms: []
      source: ''
      tag: ''
      args: {}
      bases: {}
      parents: {}
      settings: {}
      files_hash: ''
      fingerprint: ''
      to_build: []
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_a
      action: build
      reasons:
      - <str>
      help: <str>
      pin: ''
      pinned_digest: ''
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          BASE: '{image:ci_held}'
      bases: {}
      parents:
        ci_held: <registry>/ci-held@sha256:<old digest>
      settings:
        platforms: linux/amd64
        context: images/child
        argument BASE: '{image:ci_held}'
      files_hash: <64 hex>
      fingerprint: <64 hex>
      to_build:
      - linux/amd64
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_b
      action: build
      reasons:
      - <str>
      help: <str>
      pin: ''
      pinned_digest: ''
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          BASE: '{image:ci_a}'
      bases: {}
      parents:
        ci_a: ''
      settings:
        platforms: linux/amd64
        context: images/child
        argument BASE: '{image:ci_a}'
      files_hash: <64 hex>
      fingerprint: ''
      to_build:
      - linux/amd64
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_c
      action: build
      reasons:
      - <str>
      help: <str>
      pin: ''
      pinned_digest: ''
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          BASE: '{image:ci_b}'
      bases: {}
      parents:
        ci_b: ''
      settings:
        platforms: linux/amd64
        context: images/child
        argument BASE: '{image:ci_b}'
      files_hash: <64 hex>
      fingerprint: ''
      to_build:
      - linux/amd64
      no_cache: false
      not_before: <int>
      uncommitted: []
    - name: ci_d
      action: build
      reasons:
      - <str>
      help: <str>
      pin: ''
      pinned_digest: ''
      proposed: ''
      platforms:
      - linux/amd64
      source: ''
      tag: ''
      args:
        linux/amd64:
          BASE: '{image:ci_c}'
      bases: {}
      parents:
        ci_c: ''
      settings:
        platforms: linux/amd64
        context: images/child
        argument BASE: '{image:ci_c}'
      files_hash: <64 hex>
      fingerprint: ''
      to_build:
      - linux/amd64
      no_cache: false
      not_before: <int>
      uncommitted: []
    version: 1
    changed: true
  outputs:
    matrix:
      wave-1:
      - name: <str>
        images: ci_a
        platform: linux/amd64
        runner: default
        runs-on:
        - ubuntu-24.04
      wave-2:
      - name: <str>
        images: ci_b
        platform: linux/amd64
        runner: default
        runs-on:
        - ubuntu-24.04
      wave-3:
      - name: <str>
        images: ci_c
        platform: linux/amd64
        runner: default
        runs-on:
        - ubuntu-24.04
      wave-4:
      - name: <str>
        images: ci_d
        platform: linux/amd64
        runner: default
        runs-on:
        - ubuntu-24.04
    plan: <packed>
    changed: 'true'
