package workload

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
)

var (
	// isGuarded matches the variables that unhook sets, and those that steer Go, the loader or a Kubernetes client.
	isGuarded = regexp.MustCompile(`^(HOME|TMPDIR|PATH|KUBECONFIG|AWS_EC2_METADATA_DISABLED|GO[A-Z0-9]+|CC|CXX|` +
		`SSL_CERT_(FILE|DIR)|KUBERNETES_(SERVICE_|PORT|MASTER).*|(CGO|LD|DYLD|XDG)_.*)$`).MatchString
	// isOfCloud matches the variables that the clouds' SDKs read, and those of exporters.
	isOfCloud = regexp.MustCompile(
		`^(AWS|AZURE|ARM|MSI|GOOGLE|GCP|GCE|CLOUDSDK|ALIBABA_CLOUD|OS_AUTH|VAULT|OTEL_EXPORTER)_`).MatchString
	isOfAccount = regexp.MustCompile(
		`KEY|SECRET|TOKEN|CREDENTIAL|PASSWORD|PROFILE|ROLE|CLIENT|TENANT|IDENTITY|ADDR|HOST|UR[LI]|ENDPOINT|METADATA|` +
			`CONFIG|FILE|AUTH`).MatchString
)

// withhold drops what has no value here, and what would lead the program away from this machine.
func (p *plan) withhold() {
	e := p.environment
	for _, reason := range []string{fromSecret, notKnown} {
		variables := lists.Filter(slices.Sorted(maps.Keys(e.unknown)), func(variable string) bool {
			return e.unknown[variable] == reason && !isGuarded(variable)
		})
		p.leaveOut(reason, func(o *option) bool { return e.whyUnknown(o.value) == reason }, variables...)
	}

	p.leaveOut("unhook sets the home, the cluster and Go's settings itself", (*option).isGuarded)
	p.leaveOut("a test gets no credentials, proxy or outside address", (*option).leadsOutside)

	// Nor may a later step give one that the source reads.
	p.options = lists.Filter(p.options, func(o *option) bool { return !o.isGuarded() })
}

func (o *option) isGuarded() bool { return o.IsVariable && isGuarded(o.Name) }

func (o *option) leadsOutside() bool {
	_, isSwitch := o.isOn()
	if o.value == "" || isSwitch {
		return false
	}

	switch n := o.words; {
	case o.IsVariable && isOfCloud(o.Name) && isOfAccount(o.Name):
		return true
	case n.endsIn("proxy") && n.hasOnly("http https all no ftp grpc socks proxy"):
		return true
	case n.endsIn("password passwd token credentials dsn"):
		return true
	case n.endsIn("key secret") && n.has("access api client"):
		return !strings.Contains(o.value, "/") || o.IsVariable
	case n.has("endpoint endpoints master apiserver server proxy") || n.endsIn("addr address host"):
		return isRemote(o.value)
	}
	return false
}

// remoteAddress matches a URL, or a host with its port. A host alone may be a name that is only written somewhere.
var remoteAddress = regexp.MustCompile(`^(?:[a-z][a-z0-9+]*://(\[.*\]|[^:/]+).*|(\[.*\]|[\w.-]+):\d+)$`)

func isRemote(value string) bool {
	match := remoteAddress.FindStringSubmatch(value)
	return match != nil && !isLocal(strings.Trim(match[1]+match[2], "[]"))
}

// isLocal reports whether a host is one to listen on.
func isLocal(host string) bool {
	return slices.Contains([]string{"", "0.0.0.0", "::", "[::]", "::1", "localhost", loopback}, host)
}
