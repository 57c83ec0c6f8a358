# For a driver's repository, as .github/workflows/clconform.yml. See docs/user/ci.md.
name: clconform

on: [push, pull_request]

permissions:
  contents: read

env:
  DRIVER: build/libMyOpenCL.so

jobs:
  conformance:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Install packages
        run: |
          sudo apt-get update
          sudo apt-get install -y build-essential cmake opencl-c-headers libjansson-dev uthash-dev libvulkan-dev ocl-icd-libopencl1

      - name: Build the driver
        run: |
          cmake -S . -B build
          cmake --build build --parallel "$(nproc)"

      - name: Build clconform
        run: |
          cmake -S third_party/clconform -B build-clconform
          cmake --build build-clconform --parallel "$(nproc)"

      - name: Test the driver
        run: >
          build-clconform/clconform --icd "$DRIVER" --baseline clconform-baseline.txt
          --json result.json --junit junit.xml --html report.html

      - name: Keep the reports
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: clconform
          path: |
            result.json
            junit.xml
            report.html
