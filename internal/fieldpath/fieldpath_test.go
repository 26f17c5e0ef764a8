package fieldpath_test

import (
	"testing"

	"github.com/unhook/unhook/internal/fieldpath"
)

func TestWithin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a.b", "a.b"}: true, {"a.b[1].c", "a.b"}: true, {"a", ""}: true, {"a.b", ".a"}: true,
		{"a.bc", "a.b"}: false, {"a", "a.b"}: false, {"", "a"}: false, {"a[10]", "a[1]"}: false,
		{"a[k]", "a.k"}: true, {"a.k", "a[k]"}: true, {"a[x.y/z].b", "a[*].b"}: true, {"a.k.b", "a[*].b"}: true,
		{"a[1].b[2]", "a[*].b[*]"}: true, {"a[1][2].c", "a[*][*].c"}: true,
		{"a[x.y/z]", "a.x"}: false, {"a[x.y/z]", "a.x.y/z"}: true, {"a[1].c", "a[*].b"}: false, {"a", "a[*]"}: false, {"ab[1]", "a[*]"}: false,
	} {
		if got := fieldpath.Within(pair[0], pair[1]); got != want {
			t.Errorf("Within(%q, %q) = %t", pair[0], pair[1], got)
		}
	}
}

func TestGlob(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a/b [1]?", "a/b [1]?"}: true, {"*", ""}: true, {"a*c*e", "a/bcde"}: true,
		{"a", "ab"}: false, {"a*a", "a"}: false, {"*b", "ba"}: false,
	} {
		if got := fieldpath.Glob(pair[0], pair[1]); got != want {
			t.Errorf("Glob(%q, %q) = %t", pair[0], pair[1], got)
		}
	}
}
