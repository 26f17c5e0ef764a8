package format

import "github.com/unhook/unhook/internal/source"

// CaseFile is one document of a case file.
type CaseFile struct {
	At      source.Node
	Base    source.Node `key:"base" type:"string,object" doc:"A valid object that cases patch: a path relative to this file, or the object itself."`
	Cases   []Case      `key:"cases" required:"true" doc:"The cases of this file."`
	Anchors source.Node `key:"anchors" doc:"A place to define YAML anchors. It is otherwise ignored."`
}

// Case is one request and what must come of it.
type Case struct {
	At          source.Node
	Name        string        `key:"name" required:"true" doc:"What the case shows, unique within its file."`
	Note        string        `key:"note" doc:"Why the case exists."`
	Object      source.Node   `key:"object" type:"object" doc:"A whole object, in place of the base. patch applies on top."`
	Patch       source.Node   `key:"patch" type:"object,array" doc:"A JSON merge patch (a map) or a JSON Patch (a list), applied to object, else the old object, else the base."`
	OldObject   source.Node   `key:"oldObject" type:"object" doc:"The object stored beforehand, with its status."`
	OldPatch    source.Node   `key:"oldPatch" type:"object,array" doc:"The object stored beforehand, as a patch of the base."`
	Operation   string        `key:"operation" enum:"CREATE,UPDATE,DELETE" doc:"The default is UPDATE if there is an old object, else CREATE."`
	Subresource string        `key:"subresource" enum:"status" doc:"Write the status, not the object."`
	Legacy      bool          `key:"legacy" doc:"The old object was stored before any rule existed, and may break them."`
	Given       []source.Node `key:"given" type:"object" doc:"Other objects that exist during this case only."`
	User        *User         `key:"user" doc:"Who makes the request. The default is an administrator."`
	Expect      string        `key:"expect" schema:"required" enum:"accepted,rejected" doc:"The verdict that every target must give. Required; check --update fills it in."`
	Errors      []Error       `key:"errors" doc:"All the errors of a rejection."`
	Stored      source.Node   `key:"stored" type:"object" doc:"Fields that the accepted object must have after defaulting and mutation. null means absent."`
	Warnings    []string      `key:"warnings" doc:"A substring of each expected warning."`
}

// User is the requester.
type User struct {
	Name   string   `key:"name" required:"true" doc:"The user's name."`
	Groups []string `key:"groups" doc:"The user's groups."`
}

// Error is an expected cause of a rejection.
type Error struct {
	At      source.Node
	Field   string `key:"field" doc:"This path or one beneath it; [*] stands for any index."`
	Message string `key:"message" doc:"A substring of the message."`
	Reason  string `key:"reason" doc:"The type of the cause, such as FieldValueRequired."`
}
