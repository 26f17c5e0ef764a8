package shipped

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/manifest"
	"github.com/unhook/unhook/internal/source"
	"github.com/unhook/unhook/internal/wording"
)

// split returns a component for each workload that a rendering's webhooks lead to.
func (p *project) split(r *rendering) []*Component {
	objects := p.withoutDependencies(r)
	behind := func(clientConfig source.Node) string { return workloadBehind(serviceOf(clientConfig), objects) }

	names := lists.Map(hooksOf(objects), func(h hook) string { return workloadBehind(h.service, objects) })
	names = lists.Filter(lists.Distinct(names), func(name string) bool { return name != "" })

	folder := p.folderOf(r.name)
	if len(names) < 2 {
		c := &Component{Folder: folder}
		c.take(r, objects)
		p.addNeighbours(c)
		return []*Component{c}
	}

	return lists.Map(names, func(name string) *Component {
		c := &Component{Name: name, Folder: folder}
		serves := func(clientConfig source.Node) bool { return cmp.Or(behind(clientConfig), names[0]) == name }
		c.take(r, servedBy(objects, serves))
		return c
	})
}

// servedBy returns the objects less the webhooks of other programs, and less the CRDs that only those need.
func servedBy(objects []manifest.Object, serves func(clientConfig source.Node) bool) []manifest.Object {
	var kept []manifest.Object
	for _, object := range objects {
		if !IsRegistration(object) {
			kept = append(kept, object)
			continue
		}

		all := object.Node.Get("webhooks").Items()
		own := lists.Filter(all, func(webhook source.Node) bool { return serves(webhook.Get("clientConfig")) })
		if len(own) == len(all) {
			kept = append(kept, object)
		} else if len(own) > 0 {
			list := lists.Map(own, func(webhook source.Node) jsonval.Value {
				raw, _ := webhook.JSON() // the whole object has a JSON form
				return jsonval.ValueOf(raw)
			})
			edited := jsonval.Set(jsonval.Object(object.JSON), jsonval.Keys("webhooks"), list)
			kept = append(kept, withValue(object, edited))
		}
	}

	isMatched := isFor(hooksOf(kept))
	return slices.DeleteFunc(kept, func(object manifest.Object) bool {
		converter := object.Node.Get("spec", "conversion", "webhook", "clientConfig")
		return IsCRD(object) && converter.Exists() && !serves(converter) && !isMatched(object)
	})
}

// withoutDependencies leaves out the packed charts that a chart depends on, since their programs are not
// in the project. It keeps their CRDs where the project's own webhooks are for those.
func (p *project) withoutDependencies(r *rendering) []manifest.Object {
	archives, _ := filepath.Glob(filepath.Join(p.path(r.name), "charts", "*.tgz")) // an odd name has none
	isPacked := func(object manifest.Object) bool { return !p.isFile(object.Node.File) }

	own := hooksOf(slices.DeleteFunc(slices.Clone(r.objects), isPacked))
	if r.tool != byHelm || archives == nil || own == nil {
		return r.objects
	}

	if n := len(hooksOf(r.objects)) - len(own); n > 0 {
		r.lacks = append(r.lacks, wording.Count(n, "webhook")+" of charts that "+r.name+" depends on")
	}
	return lists.Filter(r.objects, func(object manifest.Object) bool { return !isPacked(object) || isFor(own)(object) })
}
