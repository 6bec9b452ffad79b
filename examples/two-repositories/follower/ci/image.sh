# shellcheck shell=sh
# CI's scripts source this file. The first bump adds the digest.
export IMAGE_TAG=main
