// Package words has tables and helpers, and no rejection.
package words

import (
	"regexp"
	"strings"
)

const Soak = "kilns.example.com/soak"

var (
	Glazes  = map[string]bool{"celadon": true, "shino": true}
	Cone    = regexp.MustCompile(`^0?[0-9]+$`)
	aliases = map[string]string{"lpg": "gas"}
	private = []string{"sys", "kiln"}
)

func IsReserved(name string) bool {
	for _, word := range private {
		if strings.HasPrefix(strings.ToLower(name), word+"-") {
			return true
		}
	}
	return name == "floor"
}

func IfHot(heat int, then func()) {
	if heat > 1000 {
		then()
	}
}

func IsAlias(fuel string) bool {
	_, ok := aliases[fuel]
	return ok
}
