package label

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/text"
)

// File is an ownership file at HEAD.
type File struct {
	Path string
	Data []byte
}

// IsOwnershipFile reports whether Assign wants the file at that path.
func IsOwnershipFile(file string) bool {
	return strings.EqualFold(path.Base(file), "OWNERS") || slices.Contains(codeOwnersPlaces, strings.ToLower(file))
}

// claim is one rule's say about a file.
type claim struct {
	label  string
	source model.Source
	// where and by complete the evidence: "9 of 11 files WHERE (BY)".
	where, by string
}

func (c claim) isSIG() bool { return strings.HasPrefix(c.label, "sig/") }

// ownership is everything that says who owns a path.
type ownership struct {
	rules      []config.PathRule
	owners     owners
	codeOwners codeOwners
}

// readOwnership skips each malformed file with a warning.
func readOwnership(files []File, rules []config.PathRule) (o ownership, warnings []string) {
	o = ownership{rules: rules, owners: owners{}}
	place := len(codeOwnersPlaces)
	for _, file := range files {
		data, err := text.Decode(file.Data)
		switch i := slices.Index(codeOwnersPlaces, strings.ToLower(file.Path)); {
		case err != nil:
		case i < 0:
			o.owners[path.Dir(file.Path)], err = parseOwners(path.Dir(file.Path), data)
			if err != nil {
				delete(o.owners, path.Dir(file.Path))
			}
		case i < place:
			place = i
			o.codeOwners, err = parseCodeOwners(data)
		}
		if err != nil {
			warnings = append(warnings, fmt.Sprintf("skipped %s: %s", file.Path, strings.Join(strings.Fields(err.Error()), " ")))
		}
	}
	return o, warnings
}

// claims lists what every source says about a file, each label once.
func (o ownership) claims(file string, n names) []claim {
	var all []claim
	for _, rule := range o.rules {
		if model.PathMatches(rule.Glob, file) {
			for _, name := range rule.Labels {
				all = append(all, claim{n.of(name), model.FromConfig, "matching " + rule.Glob, "config"})
			}
		}
	}
	all = append(all, o.owners.claims(file)...)
	for _, c := range o.codeOwners.claims(file) {
		c.label = n.of(c.label)
		all = append(all, c)
	}
	distinct := all[:0]
	for _, c := range all {
		if !slices.ContainsFunc(distinct, func(have claim) bool { return have.label == c.label }) {
			distinct = append(distinct, c)
		}
	}
	return distinct
}
