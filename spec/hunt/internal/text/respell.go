package text

import (
	"net/netip"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unhook/unhook/internal/lists"
)

// Respell returns other ways to write what a parser may take for the same value, such as 1h30m0s for 90m.
func Respell(s string) []string {
	var others []string
	if duration, err := time.ParseDuration(s); err == nil {
		others = append(others, duration.String(), s+"0s")
	}
	others = append(others, respellQuantity(s)...)
	if moment, err := time.Parse(time.RFC3339, s); err == nil {
		inOtherZone := moment.In(time.FixedZone("", 3600))
		others = append(others, inOtherZone.Format(time.RFC3339), moment.UTC().Format("2006-01-02T15:04:05.000Z"))
	}
	if address, err := netip.ParseAddr(s); err == nil {
		others = append(others, address.StringExpanded(), strings.Replace(s, ".", ".0", 1))
	}
	others = append(others, strings.ToUpper(s), strings.ToLower(s), s+" ", s+"/", s+".")

	return lists.Filter(lists.Distinct(others), func(other string) bool { return other != s })
}

func respellQuantity(s string) []string {
	if Stalls(s) || len(s) >= longRun {
		return nil
	}

	amount, err := resource.ParseQuantity(s)
	if err != nil {
		return nil
	}

	decimal := amount.AsDec().String()
	canonical := resource.NewMilliQuantity(amount.MilliValue(), amount.Format).String()
	return []string{decimal, canonical, "+" + s, "0" + s}
}

// vastExponent leaves out an exponent of 20 digits or more, which the parser refuses at once.
var vastExponent = regexp.MustCompile(`^\s*[+-]?[\d.]*[eE][+-]?0*[1-9]\d{3,18}\s*$`)

// Stalls reports whether s is a quantity such as 1e999999999, on which
// Kubernetes' own parser computes for hours and cannot be stopped.
func Stalls(s string) bool { return strings.ContainsAny(s, "eE") && vastExponent.MatchString(s) }
