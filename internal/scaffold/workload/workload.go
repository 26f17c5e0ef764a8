// Package workload reads how a project runs its webhook from the rendered Deployment, and turns that into the
// arguments and the environment of a suite's command.
//
// [Find] follows the registrations to the container that serves them. Say that container has
//
//	args: [--leader-elect, --listen=:8443, --tls-cert=/certs/cert, --config=/etc/hook/config.yaml]
//
// with a Secret mounted at /certs and a ConfigMap at /etc/hook. [Workload.ForProgram] then gives the file, and
//
//	--leader-elect=false --listen=127.0.0.1:$(PORT) --tls-cert=$(CERT_DIR)/tls.crt
//	--config=test/admission/mounts/etc/hook/config.yaml
//
// A flag and a variable are treated alike, as an option. An option is known by its value where that tells, as the
// Service's target port or a path in a mount does, and otherwise by the words of its name.
package workload

import (
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// Workload is the container that serves a project's webhooks. A field that is not known is zero.
type Workload struct {
	// Namespace and Service are those that the registrations call.
	Namespace, Service string
	Image              string
	// Command is the container's command and args, with variables expanded.
	Command []string
	// Executable is the last element of the program's path. It is "" if the image names the program.
	Executable string
	// Subcommand is the words between the program and its first flag.
	Subcommand []string

	// name is such as "Deployment kiln-webhook".
	name string
	// arguments are the words after the program, with no shell.
	arguments   []string
	environment environment
	mounts      mounts
	// port is where the webhook listens, and ports are all that the container declares.
	port  int
	ports []int
}

// Flag is one that the program's source defines.
type Flag struct {
	// Name has no dashes before it. Default is "" if it is not a constant.
	Name, Default string
	IsBool        bool
	// IsVariable makes it an environment variable that the source reads.
	IsVariable bool
}

// Settings are what a suite starts a program with.
type Settings struct {
	// Args follow the program's name.
	Args []string
	Env  map[string]string
	// Port is set only if the program's port is fixed.
	Port  int
	Files []draft.File
	// Obstacle says why the program cannot serve unhook as it is, and the fix. The notes have it too.
	// It is "" if none is known.
	Obstacle string
}

// ForProgram returns the settings of the project's own program, with its port and certificates pointed at unhook's.
// Mounted files are written beneath folder, and the program runs in runsIn. Both are within the project.
func (w Workload) ForProgram(flags []Flag, folder, runsIn string, notes *draft.Notes) Settings {
	p := w.plan(flags, notes)
	p.prepare()

	p.leaveThePod()
	p.turnElectionOff()
	port := p.pointListeners()
	obstacle := p.pointCertificates()

	files := p.copyMounted(folder, runsIn)
	p.noteUnpointed(files)
	p.dropUnmounted()

	return Settings{Args: p.args(), Env: p.env(), Port: port, Files: files, Obstacle: obstacle}
}

// ForMain returns the settings of a generated main, which defines just these flags of the project's.
// It has its own for the port and the certificates.
func (w Workload) ForMain(flags []Flag, folder, runsIn string, notes *draft.Notes) Settings {
	p := w.plan(flags, notes)
	p.keepDefined()
	p.prepare()

	files := p.copyMounted(folder, runsIn)
	return Settings{Args: p.args(), Env: p.env(), Files: files}
}

// prepare takes the steps that every program needs.
func (p *plan) prepare() {
	p.withhold()
	p.pointKubeconfigs()
	p.nameItsPlace()
	p.turnWebhookOn()
}
