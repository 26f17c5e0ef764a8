package admit

import "testing"

func TestCountErrors(t *testing.T) {
	for message, want := range map[string]int{
		"the kiln is wet":                                            1,
		"use one of [gas, wood]":                                     1,
		"1 error occurred:\n\t* the kiln is wet\n\n":                 1,
		"the kiln is wet\nthe wood is green":                         2,
		"[the kiln is wet, the wood is green]":                       2,
		"spec.heat: too high; spec.fuel: banned":                     2,
		"validation failed: missing field(s): spec.heat, spec.fuel":  1,
		"validation failed: too high: spec.heat\nit melts the shelf": 1,
		"validation failed: too high: spec.heat\nbanned: spec.fuel":  2,
	} {
		if got := countErrors(message); got != want {
			t.Errorf("%q joins %d errors, want %d", message, got, want)
		}
	}
}
