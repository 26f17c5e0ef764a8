package shipped

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// checkForSelfRegistration is for a project that ships no registration. Its program may write its own as it starts,
// and then a suite that passed would have proved nothing. A program that only converts needs the same things.
func (p *project) checkForSelfRegistration(c *Component) {
	if c.Unread || c.has(IsRegistration) || c.has(converts) {
		return
	}

	for _, f := range p.files {
		isService := f.has(services) && isInTemplates(f.name) && strings.Contains(f.name, "webhook")
		mayRegister := !f.has(crds) && p.mentions(f, []string{"atingwebhookconfigurations"})

		if f.standing == asSource && (isService || mayRegister) {
			c.Unread = true
			p.notes.Guess("the program registers its webhook as it starts, going by %s", f.name)
			p.notes.Advise("Save the project's registrations from a cluster to a file in config/webhook, " +
				"and run init again.")
			return
		}
	}
}

// declaration matches a webhook that another tool makes a registration of: controller-gen, or OLM.
var declaration = regexp.MustCompile(
	`(?m)^\s*// ?\+kubebuilder:webhook:|\btype"?: *["']?(Validating|Mutating)AdmissionWebhook\b`)

// checkForDeclarations is for a project that ships no registration, and yet declares a webhook for its CRDs.
func (p *project) checkForDeclarations(c *Component) {
	if c.Unread || c.has(IsRegistration) {
		return
	}

	var groups []string
	for _, crd := range lists.Filter(c.Objects, IsCRD) {
		groups = append(groups, crd.Node.Get("spec", "group").Text())
	}

	for _, name := range slices.Concat(p.goFiles, namesOf(p.files)) {
		if draft.FixtureFolder(path.Dir(name)) != "" {
			continue
		}

		if declaration.MatchString(p.text(name)) && p.mentions(&file{name: name}, groups) {
			c.Unread = true
			p.notes.LeaveOut("the webhook that %s declares: no manifest registers it", name)
			p.notes.Advise("Generate the registrations (`make manifests`), " +
				"or save them from a cluster to a file in config/webhook, and run init again.")
			return
		}
	}
}
