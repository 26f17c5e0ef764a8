package text

import (
	"net/netip"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unhook/unhook/internal/lists"
)

// Family is a kind of string that has a parser, which a rule may only approximate.
type Family struct {
	// Looks matches members of the family.
	Looks *regexp.Regexp
	// Hints matches the formats, CEL functions and field names that suggest it.
	Hints *regexp.Regexp
	// Edges starts with two plain members.
	Edges []string
}

func family(looks, hints string, edges ...string) Family {
	return Family{regexp.MustCompile(looks), regexp.MustCompile("(?i)" + hints), edges}
}

func times(s string, n int) string { return strings.Repeat(s, n) }

// Names are the names of objects, labels and domains.
var Names = family(`^[a-z0-9.-]+[./][\w.-]+$`, `name|key|label|host|domain`,
	"example.com/a", "a.b", "1a", times("a", 64), "A", "a_b", "a-", "-a", "a b", times("a", 63), "example.com/"+times("a", 64),
	times("a.", 126)+"aa/a", "a/b/c", "/a", "a/", "Example.com/a", "a..b", "123", times("a.", 126)+"a/"+times("a", 63), times("a", 64)+".com/a",
	times("a.", 126)+"a", times("a.", 126)+"aa", "*.example.com", "example.com.", "kubernetes.io/a", "k8s.io/a", "a.kubernetes.io/a", "kube-a", "a:b", ".", "..")

// Families lists every family.
var Families = []Family{
	family(`^-?([\d.]+(ns|us|ms|s|m|h))+$`, `duration|timeout|period|interval|ttl`,
		"90m", "30s", "0s", "1.5h", "2562048h", "-1s", "1h30m", "0", "30", "500ms", "1d", "2562047h", "1h30", "1h 5m", "+1s", "1m1h", "1us", "1µs", "1ns",
		"1H", ".5s", "1.s", "-0s", "0h0m0s", "9223372037s", "153722868m", "2562047h48m", "24h", "25h", "59s", "60s", "61s", "1w", "P1D", "h"),
	family(`^[+-]?[\d.]+([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)$`, `quantity|memory|cpu|size|storage`,
		"2Gi", "500m", "0", "-1", "1e1.5", "1e3", "0.5", "-0", "1G", "9223372036854775808", "8Ei", "1K", "1ki", "Gi", "+1", ".5", "1.", "1n", "0.1n", "1e-3",
		"1e19", "10E", "100Ei", "1e"+times("9", longRun), "1E", "1e", "1 Gi", "1GB", "1024Mi", "-1m", "0Gi", "1.5Gi", "1e100", "9223372036854775807", "1Ti", "100Ti"),
	family(`^\d{4}-\d\d-\d\d`, `date|time$|timestamp`,
		"2030-01-02T03:04:05Z", "2001-01-01T00:00:00Z", "2030-01-02t03:04:05z", "2030-01-02T03:04:05+01:00", "2030-01-02T03:04:05.5Z", "2030-01-02",
		"2030-02-30T00:00:00Z", "2030-01-02T03:04:05", "2030-01-02 03:04:05Z", "2030-06-30T23:59:60Z", "2030-01-02T24:00:00Z", "0001-01-01T00:00:00Z",
		"0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2030-01-02T03:04:05+25:00", "2030-01-02T03:04:05,5Z", "2030-01-02T03:04:05+0100", "1969-12-31T23:59:59Z"),
	family(`^[+-]?\d+$`, `^u?int$|^double$|port$|count`,
		"1", "7", "0", "-1", "01", "+1", "1.0", "2147483648", "9223372036854775808", "-0", "1e3", "0x10", "1_000", " 1", "65535", "65536", "100", "101",
		"2147483647", "9223372036854775807", "-9223372036854775809", "NaN", "Inf", "٣"),
	family(`^[\d.]+%$`, `percent`, "10%", "50%", "0%", "100%", "101%", "-1%", "0.5%", "100.0%", "100.01%", "%", "010%", "1e1%", "+1%", "10 %", "1000%", "NaN%"),
	family(`^(@[a-z]+|([\d*][\w*/,-]* ){4}\S+)$`, `cron|schedule`,
		"0 0 * * *", "@daily", "60 * * * *", "* * * *", "* * * * * *", "*/0 * * * *", "@every 1h", "0 24 * * *", "0 0 0 * *", "0 0 32 * *", "0 0 * 13 *", "0 0 * * 7",
		"0 0 * JAN mon", "5-1 * * * *", "1,2 * * * *", "1, * * * *", "*/5 1-3 ? * *", "TZ=UTC 0 0 * * *", "CRON_TZ=Nowhere 0 0 * * *", "TZ=UTC\t0\t0\t*\t*\t*", "TZ=UTC", "@reboot"),
	family(`^(\d+\.){3}\d+$|^[\da-f]*:[\da-f:]*:[\da-f]*$`, `^(is)?ip(v[46])?$|address`,
		"192.0.2.1", "2001:db8::1", "256.0.0.1", "192.0.02.1", "192.0.2", "::ffff:192.0.2.1", "0.0.0.0", "::", "127.0.0.1", "fe80::1%eth0", "2001:DB8::1", "192.0.2.1/32", "192.0.2.1:80"),
	family(`^[\da-f.:]+[.:][\da-f]*/\d+$`, `cidr`,
		"192.0.2.0/24", "2001:db8::/32", "192.0.2.1/24", "192.0.2.0/33", "0.0.0.0/0", "192.0.2.0", "192.0.2.0/024", "256.0.0.0/8", "192.0.02.0/24", "2001:db8::/129", "::ffff:192.0.2.0/120"),
	family(`^\w+://`, `ur[li]|endpoint`,
		"https://example.com", "https://example.org/a", "http://example.com", "HTTPS://EXAMPLE.COM", "https://", "example.com", "/a", "https://a:b@example.com",
		"https://example.com:99999", "https://example.com/?a#b", "https://exa mple.com", "https://example.com/%zz", "https://[::1]", "ftp://example.com", "https:a"),
	family(`^v?\d+\.\d+\.\d+([+-].*)?$`, `semver|version$`, "1.2.3", "1.10.0", "v1.2.3", "1.2", "01.2.3", "1.2.3-rc.1", "1.2.3+a", "1.9.0", "0.0.0", "10.0.0", "1.2.3.4", "1.2.3-"),
	family(`^[\w./-]+(:[\w.-]+|@sha256:\w+)$`, `image`,
		"example.com/a:1", "a:2", "a", "a:latest", "example.com:5000/a", "example.com:5000/a:1", "a@sha256:"+times("0", 64), "a:latest@sha256:"+times("0", 64), "a:", "A:1"),
	family(`^/`, `path|dir`, "/a", "/a/b", "a", "/", "/a/", "/a/../b", "..", "../a", "//a", "/a/./b", "/a..b"),
	family(`^[\da-f-]{36}$`, `uu?id`, "123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-42d3-a456-426614174001", "123E4567E89B42D3A456426614174000"),
	family(`^\S+@\S+\.\w+$`, `email`, "a@example.com", "b@example.com", "A <a@example.com>", "a@b", "a@@example.com", "a+b@example.com"),
	family(`^[\w+/]+=$`, `^byte$|base64`, "YQ==", "YWI=", "YQ", "YQ=\n=", "-_8="),
	family(`^(true|false)$`, `^bool$`, "true", "false", "True", "1", "t", "yes", "TRUE", "0"),
	Names,
}

// Respell returns other ways to write what a parser may take for the same value.
func Respell(s string) []string {
	var others []string
	if duration, err := time.ParseDuration(s); err == nil {
		others = append(others, duration.String(), s+"0s")
	}
	if !Stalls(s) && len(s) < longRun {
		if amount, err := resource.ParseQuantity(s); err == nil {
			others = append(others, amount.AsDec().String(), resource.NewMilliQuantity(amount.MilliValue(), amount.Format).String(), "+"+s, "0"+s)
		}
	}
	if moment, err := time.Parse(time.RFC3339, s); err == nil {
		others = append(others, moment.In(time.FixedZone("", 3600)).Format(time.RFC3339), moment.UTC().Format("2006-01-02T15:04:05.000Z"))
	}
	if address, err := netip.ParseAddr(s); err == nil {
		others = append(others, address.StringExpanded())
	}
	return lists.Distinct(append([]string{s}, append(others, strings.ToUpper(s), strings.ToLower(s), s+" ", s+"/", s+".")...))[1:]
}
