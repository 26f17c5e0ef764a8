package text

import (
	"regexp"
	"strings"
)

// Family is a kind of string that has a parser, which a rule may only approximate.
type Family struct {
	// Looks matches members of the family.
	Looks *regexp.Regexp
	// Hints matches the formats, CEL functions and field names that suggest it.
	Hints *regexp.Regexp
	// Edges starts with two plain members. The rest are the strings on which
	// parsers and patterns disagree, the likeliest first.
	Edges []string
}

// Families lists every family. Its order, and that of the edges, decides what a seed finds.
var Families = []Family{
	durations, quantities, timestamps, integers, percentages, schedules, addresses, networks, urls, versions,
	images, paths, uuids, emails, base64s, booleans, Names,
}

func family(looks, hints string, edges ...string) Family {
	return Family{Looks: regexp.MustCompile(looks), Hints: regexp.MustCompile("(?i)" + hints), Edges: edges}
}

var (
	// longestLabel and longestDomain are as long as DNS allows: 63 and 253 characters.
	longestLabel  = strings.Repeat("a", 63)
	longestDomain = strings.Repeat("a.", 126) + "a"

	digest = "@sha256:" + strings.Repeat("0", 64)
)

// Names are the names of objects, labels and domains.
var Names = family(`^[a-z0-9.-]+[./][\w.-]+$`, `name|key|label|host|domain`,
	"example.com/a", "a.b",
	"1a", longestLabel+"a", "A", "a_b", "a-", "-a", "a b", longestLabel, "example.com/"+longestLabel+"a",
	longestDomain+"a/a", "a/b/c", "/a", "a/", "Example.com/a", "a..b", "123", longestDomain+"/"+longestLabel,
	longestLabel+"a.com/a", longestDomain, longestDomain+"a", "*.example.com", "example.com.", "kubernetes.io/a",
	"k8s.io/a", "a.kubernetes.io/a", "kube-a", "a:b", ".", "..")

var durations = family(`^-?([\d.]+(ns|us|ms|s|m|h))+$`, `duration|timeout|period|interval|ttl`,
	"90m", "30s",
	"0s", "1.5h", "2562048h", "-1s", "1h30m", "0", "30", "500ms", "1d", "2562047h", "1h30", "1h 5m", "+1s", "1m1h",
	"1us", "1µs", "1ns", "1H", ".5s", "1.s", "-0s", "0h0m0s", "9223372037s", "153722868m", "2562047h48m", "24h",
	"25h", "59s", "60s", "61s", "1w", "P1D", "h")

var quantities = family(`^[+-]?[\d.]+([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)$`, `quantity|memory|cpu|size|storage`,
	"2Gi", "500m",
	"0", "-1", "1e1.5", "9223372036854775808", "1e3", "0.5", "-0", "1G", "8Ei", "1K", "1ki", "Gi", "+1", ".5", "1.",
	"1n", "0.1n", "1e-3", "1e19", "10E", "100Ei", "1e"+hugeNumber, "1E", "1e", "1 Gi", "1GB", "1024Mi", "-1m", "0Gi",
	"1.5Gi", "1e100", "9223372036854775807", "1Ti", "100Ti")

var timestamps = family(`^\d{4}-\d\d-\d\d`, `date|time$|timestamp`,
	"2030-01-02T03:04:05Z", "2001-01-01T00:00:00Z",
	"2030-01-02t03:04:05z", "2030-01-02T03:04:05+01:00", "2030-01-02T03:04:05.5Z", "2030-01-02",
	"2030-02-30T00:00:00Z", "2030-01-02T03:04:05", "2030-01-02 03:04:05Z", "2030-06-30T23:59:60Z",
	"2030-01-02T24:00:00Z", "0001-01-01T00:00:00Z", "0000-01-01T00:00:00Z", "9999-12-31T23:59:59Z",
	"2030-01-02T03:04:05+25:00", "2030-01-02T03:04:05,5Z", "2030-01-02T03:04:05+0100", "1969-12-31T23:59:59Z")

var integers = family(`^[+-]?\d+$`, `^u?int$|^double$|port$|count`,
	"1", "7",
	"0", "-1", "01", "+1", "1.0", "2147483648", "9223372036854775808", "-0", "1e3", "0x10", "1_000", " 1", "65535",
	"65536", "100", "101", "2147483647", "9223372036854775807", "-9223372036854775809", "NaN", "Inf", arabicDigit)

var percentages = family(`^[\d.]+%$`, `percent`,
	"10%", "50%",
	"0%", "100%", "101%", "-1%", "0.5%", "100.0%", "100.01%", "%", "010%", "1e1%", "+1%", "10 %", "1000%", "NaN%")

var schedules = family(`^(@[a-z]+|([\d*][\w*/,-]* ){4}\S+)$`, `cron|schedule`,
	"0 0 * * *", "@daily",
	"60 * * * *", "* * * *", "* * * * * *", "@every 1h", "TZ=UTC 0 0 * * *", "TZ=UTC\t0\t0\t*\t*\t*", "*/0 * * * *",
	"0 24 * * *", "0 0 0 * *", "0 0 32 * *",
	"0 0 * 13 *", "0 0 * * 7", "0 0 * JAN mon", "5-1 * * * *", "1,2 * * * *", "1, * * * *", "*/5 1-3 ? * *",
	"CRON_TZ=Nowhere 0 0 * * *", "TZ=UTC", "@reboot")

var addresses = family(`^(\d+\.){3}\d+$|^[\da-f]*:[\da-f:]*:[\da-f]*$`, `^(is)?ip(v[46])?$|address`,
	"192.0.2.1", "2001:db8::1",
	"256.0.0.1", "192.0.02.1", "192.0.2", "::ffff:192.0.2.1", "0.0.0.0", "::", "127.0.0.1", "fe80::1%eth0",
	"2001:DB8::1", "192.0.2.1/32", "192.0.2.1:80")

var networks = family(`^[\da-f.:]+[.:][\da-f]*/\d+$`, `cidr`,
	"192.0.2.0/24", "2001:db8::/32",
	"192.0.2.1/24", "192.0.2.0/33", "0.0.0.0/0", "192.0.2.0", "192.0.2.0/024", "256.0.0.0/8", "192.0.02.0/24",
	"2001:db8::/129", "::ffff:192.0.2.0/120")

var urls = family(`^\w+://`, `ur[li]|endpoint`,
	"https://example.com", "https://example.org/a",
	"http://example.com", "HTTPS://EXAMPLE.COM", "https://", "example.com", "/a", "https://a:b@example.com",
	"https://example.com:99999", "https://example.com/?a#b", "https://exa mple.com", "https://example.com/%zz",
	"https://[::1]", "ftp://example.com", "https:a")

var versions = family(`^v?\d+\.\d+\.\d+([+-].*)?$`, `semver|version$`,
	"1.2.3", "1.10.0",
	"v1.2.3", "1.2", "01.2.3", "1.2.3-rc.1", "1.2.3+a", "1.9.0", "0.0.0", "10.0.0", "1.2.3.4", "1.2.3-")

var images = family(`^[\w./-]+(:[\w.-]+|@sha256:\w+)$`, `image`,
	"example.com/a:1", "a:2",
	"a", "a:latest", "example.com:5000/a", "example.com:5000/a:1", "a"+digest, "a:latest"+digest, "a:", "A:1")

var paths = family(`^/`, `path|dir`,
	"/a", "/a/b",
	"a", "/", "/a/", "/a/../b", "..", "../a", "//a", "/a/./b", "/a..b")

var uuids = family(`^[\da-f-]{36}$`, `uu?id`,
	"123e4567-e89b-42d3-a456-426614174000", "123e4567-e89b-42d3-a456-426614174001",
	"123E4567E89B42D3A456426614174000")

var emails = family(`^\S+@\S+\.\w+$`, `email`,
	"a@example.com", "b@example.com",
	"A <a@example.com>", "a@b", "a@@example.com", "a+b@example.com")

var base64s = family(`^[\w+/]+==?$`, `^byte$|base64`,
	"YQ==", "YWI=",
	"YQ", "YQ=\n=", "-_8=")

var booleans = family(`^(true|false)$`, `^bool$`,
	"true", "false",
	"True", "1", "t", "yes", "TRUE", "0")
