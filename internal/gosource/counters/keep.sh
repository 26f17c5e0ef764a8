# `go run` runs this in place of the program. It keeps the executable, and what go has put in its environment.
set -e
here=${0%/*}

cp "$1" "$here/program"
printf '%s\000' "${1##*/}" "PATH=$PATH" ${GOROOT:+"GOROOT=$GOROOT"} >"$here/kept"
