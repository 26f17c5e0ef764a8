package admit

import (
	"regexp"
	"strings"
)

// This file holds all that is known of how servers and webhook frameworks word
// a refusal. A pattern is anchored where it can be, since the object's own text
// is quoted further on and may say anything.

// The whole message of a status.
var (
	// admission webhook "v.example.com" denied the request: too hot
	webhookDenial = regexp.MustCompile(
		`(?s)^admission webhook "[^"]*" denied the request(?:: (.*)| without explanation)$`)

	// Internal error occurred: failed calling webhook "v.example.com": ...
	webhookFailure = regexp.MustCompile(`(?s)^Internal error occurred: (?:failed calling webhook|admission webhook)`)

	// relayAddress is in a webhook's failure, and has another port in every run.
	relayAddress = regexp.MustCompile(`Post "https://[^"]*": `)

	// Kiln in version "v1" cannot be handled as a Kiln: strict decoding error: unknown field "spec.haet"
	undecodable  = regexp.MustCompile(`(?s)^\S+ in version "[^"]*" cannot be handled as a \S+: (.*)$`)
	unknownField = regexp.MustCompile(`(?:unknown|duplicate) field "((?:[^"\\]|\\.)*)"`)
)

const (
	strictDecoding = "strict decoding error: "
	// recoveredPanic starts the denial of a controller-runtime webhook that panicked.
	recoveredPanic = "panic: "
	// startOfCauses is in the message of an Invalid status with several causes.
	startOfCauses = " is invalid: ["
)

// The refusals of a patch or an apply, before admission.
var (
	// undecodablePatch is the cause of a patch whose result cannot be decoded. The value is that whole object.
	undecodablePatch = regexp.MustCompile(`(?s)^Invalid value: "(?:[^"\\]|\\.)*": (.*)$`)

	// failed to create typed patch object (default/one; pottery.example.com/v1, Kind=Kiln): .spec.haet: field not...
	untypedApply = regexp.MustCompile(`(?s)^failed to create typed patch object(?: \([^)]*\))?: (.*)$`)
	// typeError is one line of that. Several come indented, below "errors:".
	typeError = regexp.MustCompile(`(?m)^\s*\.((?:[^\s\[]|\[[^\]]*\])+): (.*)$`)
)

const (
	// inapplicablePatch is all that is said of a JSON Patch that does not apply.
	inapplicablePatch = "the server rejected our request due to an error in our request"
	// unconvertedScale ends the 500 that an apply to a custom resource's scale gets, unless it conflicts.
	unconvertedScale = "request to convert CR to an invalid group/version: autoscaling/v1"
	// undeclaredField is the type error of an unknown field.
	undeclaredField = "field not declared in schema"
	// noSuchPath is the answer to a request for a subresource that a built-in kind lacks.
	noSuchPath = "the server could not find the requested resource"
)

// The causes that policies give.
var (
	// ValidatingAdmissionPolicy 'heat' with binding 'heat' denied request: too hot
	policyDenial = regexp.MustCompile(
		`(?s)^ValidatingAdmissionPolicy '[^']*' (?:with binding '[^']*' )?denied request: (.*)$`)

	// policy 'shelves' with binding 'shelves' denied request: no such key: spec
	mutationDenial = regexp.MustCompile(
		`(?s)^policy (?:'[^']*'|"[^"]*") (?:with binding '[^']*' )?denied request: (.*)$`)

	// policy 'shelves' with binding 'shelves' denied request: failed to configure binding: no params found for...
	paramsDenial = regexp.MustCompile(`^(?:ValidatingAdmissionPolicy|policy) '([^']*)' with binding '[^']*' ` +
		"denied request: failed to configure \\w+: (no params found for policy binding with `Deny` \\w+)$")

	// These two match what follows "denied request: ". Several crashes come in brackets.
	policyMisconfigured = regexp.MustCompile(`^` + anyOf(`failed to configure `, `compilation error`))
	policyCrash         = regexp.MustCompile(`(?s)^\[?` + anyOf(
		`expression '.*' resulted in error: `,
		`failed messageExpression`,
		`compilation error`,
		`validation failed due to running out of cost budget`,
		`runtime cost could not be calculated`,
		`unexpected internal error`,
		`valueExpression `,
	))
)

// The causes that a CRD's schema and rules give, which come in one list.
var (
	// quotedValue starts a cause, and is removed before any other pattern is tried.
	quotedValue = regexp.MustCompile(`^Invalid value: "(?:[^"\\]|\\.)*": `)

	// no such key: heat evaluating rule: must be at most 1300
	ruleCrash = regexp.MustCompile(anyOf(
		` evaluating rule: `,
		`call cost exceeds limit for `,
		`running out of cost budget`,
		`call arguments did not match `,
		`rule compile error: `,
		`rule compiler initialization error`,
		`messageExpression evaluation failed`,
		`runtime cost could not be calculated`,
		`error evaluating rule`,
	))

	// schemaWording is for the schema's causes that lack inBody.
	schemaWording = regexp.MustCompile(`^` + anyOf(
		`Unsupported value: `,
		`Too long`,
		`Too many`,
		`Required value$`,
		`Duplicate value: `,
		`"[^"]*" must (?:not )?validate `,
		`Checked value must be of type`,
	))

	// nameWording is for the server's own checks of metadata.
	nameWording = regexp.MustCompile(anyOf(
		`RFC 1123`,
		`must be no more than \d+ (?:characters|bytes)$`,
		`name or generateName is required`,
		`regex used for validation`,
	))

	// fieldInMessage finds the field of a schema's cause that comes without one.
	fieldInMessage = regexp.MustCompile(anyOf(
		`Checked value must be of type .* in (\S+)$`,
		`^Invalid value: "": "([^"]+)" must (?:not )?validate `,
	))

	// rulePrefix is what the server puts before the message of a rule at the root of a schema.
	rulePrefix = regexp.MustCompile(`^` + anyOf(`Invalid value: (?:"object": )?`, `Required value: `, `Forbidden: `))
)

const (
	// noField is the field of a cause at the root of an object.
	noField = "<nil>"
	// inBody follows the field in most of the schema's causes: "spec.heat in body should be less than 1300".
	inBody = " in body "
	// rulesSkipped is a cause that only says that the schema's errors kept the rules from running.
	rulesSkipped = "some validation rules were not checked"
	// failedRule starts the message of a rule that has none of its own.
	failedRule = "failed rule: "
	// duplicateValue is all that is said of a rule with the reason FieldValueDuplicate.
	duplicateValue = "Duplicate value"
)

// The fields that webhooks and policies name in their messages.
var (
	// spec.heat: must be at most 1300
	fieldFirst = regexp.MustCompile(`(?s)^\.?(` + fieldPath + `): (.*)$`)

	// nextInList finds where one error ends in the text of a field.ErrorList.
	nextInList = regexp.MustCompile(`, (` + fieldError + `)`)

	// missing field(s): spec.heat, spec.fuel
	fieldsLast = regexp.MustCompile(`^(.*): (` + fieldPath + `(?:, ` + fieldPath + `)*)$`)

	listIndex = regexp.MustCompile(`\[\d+\]`)

	// fieldError is how the text of a field.Error starts.
	fieldError = fieldPath + `: ` + anyOf(
		`Invalid value`, `Required value`, `Forbidden`, `Unsupported value`, `Duplicate value`,
		`Too long`, `Too many`, `Too few`, `Too short`, `Not found`,
	)
)

const (
	fieldPath = `[a-z_][\w-]*(?:\.[\w/-]+|\[[^\]]*\])*`
	// knativePrefix starts the denial of a knative webhook, whose lines match fieldsLast.
	knativePrefix = "validation failed: "
)

func anyOf(patterns ...string) string { return `(?:` + strings.Join(patterns, `|`) + `)` }
