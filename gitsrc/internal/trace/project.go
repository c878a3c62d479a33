package trace

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mergelog/model/text"

	"mergelog/model"
)

// Project is the repository that a trace may speak of.
type Project struct {
	Files []string
	// Names are what it is called as a package or a module.
	Names []string
	// Dir is where the user stands in it, which settles a name that several files have.
	Dir string

	byName map[string][]string
}

// Match is a place in a trace, and the files that it can be. There are none if it lies outside the project.
type Match struct {
	model.Place
	Files []string
}

// Manifests are the files at the root that NamesIn reads.
var Manifests = []string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml"}

var declaredName = text.Pattern(`(?m)^\s*(?:module\s+"?|"?name"?\s*[=:]\s*["'])([^\s"']+)`)

// NamesIn returns the name that a manifest gives its project, if any.
func NamesIn(manifest []byte) []string {
	if found := declaredName().FindSubmatch(manifest); found != nil {
		return []string{string(found[1])}
	}
	return nil
}

var (
	// installed matches where package managers unpack a dependency: its name, and the path within it.
	installed = []*regexp.Regexp{
		regexp.MustCompile(`^.*\bnode_modules/((?:@[^/]+/)?[^/]+)/(.+)`),
		regexp.MustCompile(`^.*/(?:site|dist)-packages/()(.+)`),
		regexp.MustCompile(`^(?:.*/pkg/mod/)?([^@]+)@v\d[^/]*/(.+)`),
		regexp.MustCompile(`^.*/(?:registry/src/[^/]+|gems)/([^/]+?)-\d+\.[^/]*/(.+)`),
		regexp.MustCompile(`^.*/git/checkouts/([^/]+)-[0-9a-f]+/[0-9a-f]+/(.+)`),
	}
	// runtimes matches a language's own library, and the path that it has in that language's repository.
	runtimes = text.Pattern(`(?i)^.*/(?:go[\d.-]*|golang|libexec|go/[\d.]+/\w+|toolchain@[^/]+)/(src/[^./]+/.*\.(?:go|s))$` +
		`|^.*/rust(?:c/[0-9a-f]+|lib/src/rust)/(.+)|^.*/lib(?:64)?/(?:python|ruby/)[\d.]+/(.+)|^.*/python\d+/lib/(.+)|^/usr/include/(.+)`)
	// trimmedGo matches Go's library in a program built with -trimpath.
	trimmedGo = text.Pattern(`^(?:runtime|testing|reflect|sync|net|os|io|time|syscall|context|encoding|database|crypto)/.*\.(?:go|s)$`)
	// hosted matches a Go package that is named in full, as under -trimpath or in GOPATH.
	hosted = text.Pattern(`^(?:.*/vendor/|.*/go/src/)?([a-z\d-]+(?:\.[a-z]+)+/.*\.go)$`)
)

// Locate finds the places among the project's files.
//
// A path that ends in one of the files shows where the project was built. A
// library can have a file of that name too, so the root that explains most of
// the trace wins, and a match elsewhere must rest on more than a file's name.
func (p *Project) Locate(places []model.Place) []Match {
	p.byName = map[string][]string{}
	for _, file := range p.Files {
		p.byName[path.Base(file)] = append(p.byName[path.Base(file)], file)
	}
	matches, open := make([]Match, len(places)), map[int]bool{}
	support, seen, root := map[string]int{}, map[string]bool{}, ""
	for i, place := range places {
		files, settled := p.foreign(place.Path)
		matches[i] = (Match{place, files})
		if settled {
			continue
		}
		open[i] = true
		for _, file := range p.endings(place.Path) {
			if prefix := strings.TrimSuffix(place.Path, file); prefix != "" && !seen[place.Path] {
				support[prefix] += 1 + strings.Count(file, "/")
				if support[prefix] > support[root] {
					root = prefix
				}
			}
		}
		seen[place.Path] = true
	}
	for i := range open {
		matches[i].Files = p.own(places[i].Path, root)
	}
	return matches
}

// foreign settles a path that lies in a runtime or a dependency. It is the
// project's only if the project is that, or has vendored it.
func (p *Project) foreign(name string) (files []string, settled bool) {
	for _, form := range installed {
		found := form.FindStringSubmatch(name)
		if found == nil || strings.HasSuffix(found[1], "golang.org/toolchain") {
			continue
		}
		files = p.endingIn(path.Join(found[1], found[2]))
		if files == nil {
			files = p.inPackage(path.Join(found[1], found[2]))
		}
		return files, true
	}
	if found := runtimes().FindStringSubmatch(name); found != nil {
		// A project under GOPATH without a host in its name looks like Go's library.
		inside := strings.Join(found[1:], "")
		files = p.inPackage(strings.TrimPrefix(inside, "src/"))
		if files == nil && strings.Count(inside, "/") > 1 {
			files = p.exactly(inside)
		}
		return files, true
	}
	if found := hosted().FindStringSubmatch(name); found != nil {
		files = p.endingIn(found[1])
		for rest, ok := found[1], true; files == nil && ok; _, rest, ok = strings.Cut(rest, "/") {
			// A long path is proof enough, for a fork under another name.
			files = p.inPackage(rest)
			if files == nil && strings.Count(rest, "/") > 1 {
				files = p.exactly(rest)
			}
		}
		return files, true
	}
	if trimmedGo().MatchString(name) {
		return p.exactly(name), true
	}
	return nil, false
}

// inPackage finds a path that starts with one of the project's names.
func (p *Project) inPackage(name string) []string {
	for _, own := range p.Names {
		if rest, ok := strings.CutPrefix(name, own+"/"); ok && p.exactly(rest) != nil {
			return []string{rest}
		}
	}
	return nil
}

func (p *Project) own(name, root string) []string {
	relative := name
	for strings.HasPrefix(relative, "../") {
		relative = relative[len("../"):]
	}
	if rest, ok := strings.CutPrefix(name, root); ok && root != "" && p.exactly(rest) != nil {
		return []string{rest}
	}
	if !path.IsAbs(name) {
		for _, files := range [][]string{p.exactly(path.Join(p.Dir, name)), p.exactly(relative), p.inPackage(name), p.endingIn(relative)} {
			if files != nil {
				return files
			}
		}
	}
	longest := ""
	for _, file := range p.endings(name) {
		if len(file) > len(longest) {
			longest = file
		}
	}
	if strings.Contains(longest, "/") && (root == "" || !strings.HasPrefix(name, root)) {
		return []string{longest}
	}
	// A part of the project may have been built alone, as a service in a container is.
	if parts := strings.Split(name, "/"); root == "" && path.IsAbs(name) {
		for n := len(parts) - 1; n >= 2; n-- {
			if files := p.endingIn(path.Join(parts[len(parts)-n:]...)); files != nil {
				return files
			}
		}
	}
	return nil
}

func (p *Project) named(name string, keep func(file string) bool) (files []string) {
	for _, file := range p.byName[path.Base(name)] {
		if keep(file) {
			files = append(files, file)
		}
	}
	return files
}

func (p *Project) exactly(name string) []string {
	if slices.Contains(p.byName[path.Base(name)], name) {
		return []string{name}
	}
	return nil
}

// endings returns the files that the name ends with.
func (p *Project) endings(name string) []string {
	return p.named(name, func(file string) bool { return strings.HasSuffix("/"+name, "/"+file) })
}

// endingIn returns the files that end with the name.
func (p *Project) endingIn(name string) []string {
	return p.named(name, func(file string) bool { return strings.HasSuffix("/"+file, "/"+name) })
}
