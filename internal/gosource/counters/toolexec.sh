# This runs each of go's tools, and mends two faults of the cover tool.
case $1 in */cover) ;; *) exec "$@" ;; esac

# It knows nothing of overlays, so it is handed the probe's real file.
outputs=/dev/null previous=
for word; do
	shift
	case $word in */zz_unhook_probe.go) word=${0%/*}/zz_unhook_probe.go ;; esac
	case $previous in -outfilelist) outputs=$word ;; esac
	set -- "$@" "$word"
	previous=$word
done
"$@" || exit

# It puts a line before a file's byte-order mark, which the compiler takes only at the very start.
export LC_ALL=C
mark=$(printf '\357\273\277')
while IFS= read -r file; do
	{ read -r _ && read -r second; } <"$file" || continue
	case $second in "$mark"*) sed "2s/^$mark//" "$file" >"$file.new" && mv "$file.new" "$file" ;; esac
done <"$outputs"
