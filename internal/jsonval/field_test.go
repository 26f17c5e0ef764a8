package jsonval_test

import (
	"testing"

	"github.com/unhook/unhook/internal/jsonval"
)

func TestWithin(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a.b", "a.b"}: true, {"a.b[1].c", "a.b"}: true, {"a", ""}: true, {"a.b", ".a"}: true,
		{"a.bc", "a.b"}: false, {"a", "a.b"}: false, {"", "a"}: false, {"a[10]", "a[1]"}: false,
		{"a[k]", "a.k"}: true, {"a.k", "a[k]"}: true, {"a[x.y/z].b", "a[*].b"}: true, {"a.k.b", "a[*].b"}: true,
		{"a[1].b[2]", "a[*].b[*]"}: true, {"a[1][2].c", "a[*][*].c"}: true,
		{"a[x.y/z]", "a.x"}: false, {"a[x.y/z]", "a.x.y/z"}: true, {"a[1].c", "a[*].b"}: false, {"a", "a[*]"}: false, {"ab[1]", "a[*]"}: false,
	} {
		if got := jsonval.Within(pair[0], pair[1]); got != want {
			t.Errorf("Within(%q, %q) = %t", pair[0], pair[1], got)
		}
	}
}
