#!/bin/sh
grep '^cmake ' /install/core.txt
