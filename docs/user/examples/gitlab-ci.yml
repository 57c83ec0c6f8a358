# For a driver's repository, as .gitlab-ci.yml. See docs/user/ci.md.
stages: [build, test, verdict]

variables:
  DRIVER: build/libMyOpenCL.so
  GIT_SUBMODULE_STRATEGY: normal

default:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y build-essential cmake opencl-c-headers libjansson-dev uthash-dev libvulkan-dev ocl-icd-libopencl1

build:
  stage: build
  script:
    - cmake -S . -B build
    - cmake --build build --parallel "$(nproc)"
    - cmake -S third_party/clconform -B build-clconform
    - cmake --build build-clconform --parallel "$(nproc)"
  artifacts:
    paths: [build, build-clconform/clconform]

conformance:
  stage: test
  parallel: 3
  script:
    # 77 means that this shard had nothing to check. The merged result decides.
    - >
      build-clconform/clconform --icd "$DRIVER" --baseline clconform-baseline.txt
      --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --json "shard-$CI_NODE_INDEX.json" || [ $? -eq 77 ]
  artifacts:
    when: always
    paths: [shard-*.json]

verdict:
  stage: verdict
  when: always
  script:
    - build-clconform/clconform report shard-*.json --json result.json --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [result.json, report.html]
    reports:
      junit: junit.xml
