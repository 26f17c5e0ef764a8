package format

import "github.com/unhook/unhook/internal/source"

// CaseFile is one document of a case file.
type CaseFile struct {
	At source.Node

	// A valid object that cases patch: a path relative to this file, or the object itself.
	Base source.Node `key:"base" type:"string,object"`

	// The cases of this file.
	Cases []Case `key:"cases" required:"true"`

	// A place to define YAML anchors. It is otherwise ignored.
	Anchors source.Node `key:"anchors"`
}

// Case is one request and what must come of it.
type Case struct {
	At source.Node

	// What the case shows, unique within its file.
	Name string `key:"name" required:"true"`

	// Why the case exists.
	Note string `key:"note"`

	// Words by which --label, and Ginkgo's label filter, choose cases.
	Labels []string `key:"labels"`

	// A whole object, in place of the base. patch applies on top.
	Object source.Node `key:"object" type:"object"`

	// A JSON merge patch (a map) or a JSON Patch (a list), applied to object, else the old object, else the base.
	// With a subresource such as scale, it applies to that subresource's own kind.
	Patch source.Node `key:"patch" type:"object,array"`

	// The object stored beforehand, with its status.
	OldObject source.Node `key:"oldObject" type:"object"`

	// The object stored beforehand, as a patch of the base.
	OldPatch source.Node `key:"oldPatch" type:"object,array"`

	// The default is UPDATE if there is an old object, else CREATE.
	Operation string `key:"operation" enum:"CREATE,UPDATE,DELETE"`

	// How an update is sent: replace (PUT), patch (as kubectl patch does) or apply (server-side). The default is the
	// suite's.
	Method string `key:"method" enum:"replace,patch,apply"`

	// The field manager of a server-side apply. The old object belongs to another. The default is the old object's own.
	Manager string `key:"manager"`

	// Write to a subresource, such as status, scale or eviction.
	Subresource string `key:"subresource"`

	// The old object was stored before any rule existed, and may break them.
	Legacy bool `key:"legacy"`

	// Other objects that exist during this case only.
	Given []source.Node `key:"given" type:"object"`

	// Who makes the request. The default is an administrator.
	User *User `key:"user"`

	// The verdict that every target must give. Required; check --update fills it in.
	Expect string `key:"expect" schema:"required" enum:"accepted,rejected"`

	// The layer at which the baseline must reject the request.
	Layer string `key:"layer" enum:"decode,schema,cel,webhook,policy"`

	// All the errors of a rejection.
	Errors []Error `key:"errors"`

	// Fields that the accepted object must have after defaulting and mutation. null means absent.
	Stored source.Node `key:"stored" type:"object"`

	// A substring of each expected warning.
	Warnings []string `key:"warnings"`
}

// User is the requester.
type User struct {
	// The user's name.
	Name string `key:"name" required:"true"`

	// The user's groups.
	Groups []string `key:"groups"`
}

// Error is an expected cause of a rejection.
type Error struct {
	At source.Node

	// This path or one beneath it; [*] stands for any index.
	Field string `key:"field"`

	// A substring of the message.
	Message string `key:"message"`

	// The type of the cause, such as FieldValueRequired.
	Reason string `key:"reason"`
}
