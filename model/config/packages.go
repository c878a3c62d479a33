package config

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Package corrects what was found about one package, or declares one that was not found.
type Package struct {
	Name string
	// Paths are its folders, the present one first, and Tags are globs. Either may be nil, to keep what was found.
	Paths, Tags []string
}

// TagsOf returns the globs for the tags of all the packages.
func TagsOf(packages []Package) (globs []string) {
	for _, p := range packages {
		globs = append(globs, p.Tags...)
	}
	return globs
}

// packagesOver returns the packages of both lists. Of two with one name, that of the first list wins.
func packagesOver(own, base []Package) []Package {
	isOverruled := func(b Package) bool {
		return slices.ContainsFunc(own, func(p Package) bool { return strings.EqualFold(p.Name, b.Name) })
	}
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(base), isOverruled))
}

func (p *parser) packages(n *yaml.Node) {
	for name, fields := range p.pairs(n) {
		declared := Package{Name: name.Value}
		for key, value := range p.pairs(fields) {
			switch strings.ToLower(key.Value) {
			case "path":
				for _, item := range p.list(value) {
					declared.Paths = append(declared.Paths, p.folder(item))
				}
			case "tags":
				declared.Tags = p.globs(value)
			default:
				p.fail(key, "unknown field %q; a package has path and tags", key.Value)
			}
		}
		if declared.Paths == nil && declared.Tags == nil {
			p.fail(name, "package %q needs a path or tags, as in {path: crates/wheel, tags: \"wheel-v*\"}", name.Value)
		}
		p.Packages = append(p.Packages, declared)
	}
}

// folder accepts "./crates/wheel/", "/crates/wheel" and Windows' "crates\wheel" for "crates/wheel".
func (p *parser) folder(n *yaml.Node) string {
	dir := path.Clean("./" + strings.ReplaceAll(p.scalar(n), `\`, "/"))
	if !fs.ValidPath(dir) || strings.ContainsAny(dir, "*?") {
		p.fail(n, "%q is not a folder of the repository; write one from its root, such as crates/wheel", n.Value)
	}
	return dir
}
