package label

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/remote"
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
	codeOwners codeOwners `digest:"-"`
	// codeOwnersSource is all that codeOwners was made from.
	codeOwnersSource string
}

var lineEnd = text.Pattern(`\r\n?`)

// maxClaims bounds what one ownership file says of a path, since that is compared pair by pair.
const maxClaims = 100

// maxWarnings is how many malformed files are named.
const maxWarnings = 3

// readOwnership skips each malformed file, or line of CODEOWNERS, with a warning.
func readOwnership(in Input) (o ownership, warnings []string) {
	o = ownership{rules: in.Rules.Paths, owners: owners{}}
	address, _ := remote.Parse(in.Remote)
	onGitLab, places := strings.HasPrefix(address.Name, "gitlab."), codeOwnersPlaces
	if onGitLab {
		places = slices.Concat(places[1:], places[:1])
	}
	warn := func(format, file string, err error) {
		warnings = append(warnings, fmt.Sprintf(format, file, text.Cut(strings.Join(strings.Fields(err.Error()), " "), 300)))
	}
	var first File
	place := len(places)
	for _, file := range in.Ownership {
		data, err := text.Decode(file.Data)
		data = lineEnd().ReplaceAll(data, []byte("\n"))
		var parsed *ownersFile
		switch i := slices.Index(places, strings.ToLower(file.Path)); {
		case err != nil:
		case i < 0:
			parsed, err = parseOwners(path.Dir(file.Path), data)
			if err == nil {
				o.owners[path.Dir(file.Path)] = parsed
			}
		case i < place:
			place, first = i, File{file.Path, data}
		}
		if err != nil {
			warn("skipped %s: %s", file.Path, err)
		}
	}
	if more := len(warnings) - maxWarnings; more > 0 {
		warnings = append(warnings[:maxWarnings], "skipped "+text.Count(more, "more malformed OWNERS file"))
	}
	var bad []error
	o.codeOwners, bad = parseCodeOwners(string(first.Data), isForGitLab(first, onGitLab))
	o.codeOwnersSource = fmt.Sprint(isForGitLab(first, onGitLab), "\n", string(first.Data))
	if len(bad) > 0 && len(o.codeOwners.rules) == 0 {
		warn("skipped %s: %s", first.Path, bad[0])
	} else if len(bad) > 0 {
		warn("skipped "+text.Count(len(bad), "line")+" of %s: %s", first.Path, bad[0])
	}
	return o, warnings
}

// claims lists what every source says about a file, each label once.
func (o ownership) claims(file string, above []*ownersFile, n names) []claim {
	var all []claim
	for _, rule := range o.rules {
		if model.PathMatches(rule.Glob, file) {
			for _, name := range rule.Labels {
				all = append(all, claim{n.of(name), model.FromConfig, "matching " + rule.Glob, "config"})
			}
		}
	}
	all = append(all, claimsOf(above, file)...)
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
