package jsonval

// GeneratedMetadata lists the keys of metadata that an API server fills in for
// any object. They differ between two servers that were sent the same object.
var GeneratedMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink",
}
