package workload

import (
	"strconv"
	"strings"
)

const (
	offWords    = " disable disabled no skip without "
	switchWords = offWords + " enable enabled use with run start "
)

// isOn reads the option's value as a boolean.
func (o *option) isOn() (on, isSwitch bool) {
	on, err := strconv.ParseBool(strings.ToLower(o.value))
	return on, err == nil
}

// turn sets an option that switches a feature, whether its name enables or disables that. It reports whether the
// option was known to be the other way.
func (o *option) turn(feature bool) (wasOtherwise bool) {
	want := feature != o.words.has(offWords)

	on, isSwitch := o.isOn()
	switch {
	case isSwitch && on == want:
		return false
	case !isSwitch && o.value != "":
		return false
	case !isSwitch && o.IsVariable && !want:
		return false // some programs only ask whether the variable is set
	case !isSwitch && !o.IsVariable && !o.IsBool:
		return false
	}

	o.set(strconv.FormatBool(want))
	return isSwitch
}

// turnWebhookOn sets such switches as --enable-webhook and DISABLE_WEBHOOKS.
func (p *plan) turnWebhookOn() {
	const kinds = " server validating validation mutating mutation defaulting conversion "

	for _, o := range p.where(func(o *option) bool {
		isSwitch := o.IsBool || o.words.has(switchWords)
		// Such a name as skip-webhook-validation is about something else.
		isWhole := !o.words.has(offWords) || o.words.hasOnly(webhookWords+offWords+"server")

		return isSwitch && isWhole && o.words.has(webhookWords) && o.words.hasOnly(webhookWords+switchWords+kinds)
	}) {
		if o.turn(true) {
			p.notes.Guess("%s=%s turns the webhook on", o, o.value)
		}
	}
}

// turnElectionOff has the program serve at once, with no lease.
func (p *plan) turnElectionOff() {
	for _, o := range p.options {
		n := o.words
		if n.has("leader") && n.has("elect election") && n.endsIn("elect election enable enabled disable disabled") {
			o.turn(false)
		}
	}
}
