package unstructured

type Unstructured struct{ Object map[string]any }
