package workload

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	certDir = "$(CERT_DIR)"
	// defaultCertDir is where controller-runtime looks. It follows TMPDIR, so unhook's certificates are there.
	defaultCertDir = "/tmp/k8s-webhook-server/serving-certs"

	certWords   = " cert certs certificate certificates crt "
	folderWords = " dir directory folder certs certificates "
	pathWords   = folderWords + " file filename path name location "
)

var (
	mentionsTLS = regexp.MustCompile(`(?i)cert|tls|ssl|pki|webhook|\.(crt|pem)$`).MatchString
	isPEMFile   = regexp.MustCompile(`\.(crt|cert|cer|key|pem)$`).MatchString
)

// pointCertificates has the program load unhook's certificate. If it cannot, the result says why, and the fix.
func (p *plan) pointCertificates() (obstacle string) {
	p.leaveOut("unhook calls with no client certificate", func(o *option) bool {
		return o.words.has("client") && o.words.has("ca") && o.value != "" && o.Default == "" && !o.IsBool
	})

	options := p.where(p.isOfCertificate)
	folders := slices.DeleteFunc(slices.Clone(options), func(o *option) bool { return !p.isFolder(o, options) })

	isPointed := false
	for _, o := range options {
		switch {
		case slices.Contains(folders, o):
			o.set(certDir)
		case o.isFileName(len(folders) > 0):
			if isPEMFile(o.value) {
				o.set(o.certificateFile())
			}
			continue
		default:
			o.set(certDir + "/" + o.certificateFile())
		}
		isPointed = isPointed || !o.words.isAside() && o.certificateFile() != "ca.crt"
	}

	if isPointed {
		p.serveGivenCertificate()
		return ""
	}
	return p.fixedCertificates()
}

// isOfCertificate reports whether an option says where a certificate or its key is.
func (p *plan) isOfCertificate(o *option) bool {
	if _, isSwitch := o.isOn(); isSwitch || o.IsBool {
		return false
	}

	if m := p.mounts.holding(o.value); m != nil && m.mayHoldCertificates {
		isNamed := o.words.has(certWords + "tls ssl ca")
		return isNamed || m.isOfTLS() && (o.words.has("key") || isPEMFile(o.value) || m.path == path.Clean(o.value))
	}

	isPath := o.value == "" || strings.Contains(o.value, "/") || isPEMFile(o.value) || o.words.endsIn(folderWords)
	isNamed := o.words.has(certWords) || o.words.has("key") && o.words.has("tls ssl file path private"+webhookWords) ||
		o.words.has("tls ssl") && o.words.endsIn(folderWords)

	// The file name of another server's certificate must follow its folder.
	others := ""
	if isPEMFile(o.value) && !strings.Contains(o.value, "/") {
		others = asideWords
	}
	return isPath && isNamed && o.words.hasOnly(serverWords+certWords+pathWords+others+"key private x509 pem")
}

// isFolder reports whether one of the certificate's options names the folder of its files.
func (p *plan) isFolder(o *option, all []*option) bool {
	if isPEMFile(o.value) || o.words.has("file filename name") {
		return false
	}
	if m := p.mounts.holding(o.value); m != nil && m.path == path.Clean(o.value) && !m.isSubPath {
		return true
	}
	if o.words.endsIn(folderWords) {
		return true
	}

	// --cert-path is a file beside --key-path, and otherwise a folder.
	hasKeyPath := slices.ContainsFunc(all, func(other *option) bool {
		isPath := other.words.endsIn("path file location") || strings.Contains(other.value, "/")
		return isPath && other.words.has("key")
	})
	return o.words.endsIn("path location") && !hasKeyPath
}

// isFileName reports whether an option names a file within a folder that is given in another way.
func (o *option) isFileName(hasFolder bool) bool {
	if strings.Contains(o.value, "/") {
		return false
	}
	return o.words.endsIn("name filename") || hasFolder && (o.value != "" || !o.words.endsIn("file path"))
}

// certificateFile returns the name of unhook's file that stands for the option's.
func (o *option) certificateFile() string {
	file := nameOf(path.Base(o.value))

	switch {
	case o.words.has("ca cacert"):
		return "ca.crt"
	case o.words.has("key"), !o.words.has(certWords) && file.has("key"):
		return "tls.key"
	}
	return "tls.crt"
}

// serveGivenCertificate turns TLS on, and stops the program from issuing a certificate of its own.
func (p *plan) serveGivenCertificate() {
	p.leaveOut("the webhook serves unhook's certificate", func(o *option) bool {
		return o.words.has("dynamic") && o.words.has("serving")
	})

	const issuing = " rotation rotate rotator generation generate "
	for _, o := range p.options {
		switch n := o.words; {
		case n.has(certWords) && n.has(issuing) && n.hasOnly(serverWords+certWords+switchWords+issuing):
			o.turn(false)
		case n.has("tls") && n.hasOnly(serverWords+"enable enabled use") && (o.IsBool || o.isGiven):
			o.turn(true)
		}
	}
}

// fixedCertificates is for a program with no option for its certificate. It returns "" if the program may yet find
// one: in controller-runtime's folder, or in a Secret that it reads from the API server.
func (p *plan) fixedCertificates() (obstacle string) {
	var fixed string
	for _, m := range p.mounts.list {
		switch {
		case within(defaultCertDir, m.path) && m.isOfTLS(), within(m.path, defaultCertDir):
			return ""
		case fixed == "" && m.isOfTLS() && !nameOf(m.path).isAside():
			fixed = m.path
		}
	}
	if fixed == "" {
		return ""
	}

	obstacle = fmt.Sprintf("The webhook reads its certificates from %s, and no flag was found for that. "+
		"Add one, and pass it %s.", fixed, certDir)
	p.notes.Advise("%s", obstacle)
	return obstacle
}
