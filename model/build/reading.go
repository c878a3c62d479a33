package build

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
	"mergelog/model/internal/title"
)

// Reading is what one row's texts say, whatever else the history holds. Finding
// that out is the largest part of building an index, so the next one takes it over.
type Reading struct {
	// Of sums up what was read.
	Of       uint64
	TitleKey uint64
	// Facts is nil where there are none.
	Facts *body.Facts
	// Cites is true where the texts may name another change, and Credits a co-author.
	Cites, Credits bool
}

// describeRows settles each row's title and body, and reads those that no earlier index has read.
func (b *builder) describeRows(earlier []Reading) {
	known := make(map[uint64]int32, len(earlier))
	for i := range earlier {
		known[earlier[i].Of] = int32(i)
	}
	b.readings = make([]Reading, len(b.drafts))
	parallel.Spans(len(b.drafts), func(from, to int) {
		var sources []byte
		for _, d := range b.drafts[from:to] {
			inMessage := b.describe(d)
			sources = b.appendSources(sources[:0], d)
			r, of := &b.readings[d.row], xxhash.Sum64(sources)
			if i, ok := known[of]; ok {
				*r = earlier[i]
			} else {
				*r = b.read(d, inMessage)
				r.Of = of
			}
			if r.Facts != nil {
				d.Note, d.Fixes, d.ActionRequired = r.Facts.Note, r.Facts.Fixes, r.Facts.ActionRequired
			}
		}
	})
}

// appendSources adds all that a row's Reading depends on. A commit's hash stands for its message.
func (b *builder) appendSources(to []byte, d *draft) []byte {
	add := func(texts ...string) {
		for _, s := range texts {
			to = append(binary.AppendUvarint(to, uint64(len(s))), s...)
		}
	}
	to = append(append(to, d.Hash[:]...), byte(d.Kind), byte(d.pr.Forge))
	to = binary.AppendUvarint(binary.AppendUvarint(to, uint64(d.Number)), uint64(len(d.Body)))
	add(b.Remote, d.Title, d.Branch)
	if d.pull != nil {
		add(d.pull.Body, strings.Join(d.pull.Fixes, " "))
	}
	if d.Kind != model.Carrier {
		for _, id := range d.Commits {
			to = append(to, b.commits[id].Hash[:]...)
			if b.owner[id] == d.row {
				to = append(to, 1)
			}
		}
	}
	return to
}

// read takes the body that the row's message gave, which a forge's may have replaced.
func (b *builder) read(d *draft, inMessage string) Reading {
	facts := body.Read(inMessage)
	if d.pull != nil {
		if d.pull.Body != "" {
			facts = body.Read(d.Body).Over(facts)
		}
		facts = body.Facts{Fixes: d.pull.Fixes}.Over(facts)
	}
	facts.ActionRequired = facts.ActionRequired || title.Parse(d.Title).Breaking
	if d.pr.Kind != "" {
		facts.Commands = append(facts.Commands, body.Command{Label: "kind/" + d.pr.Kind, Quote: d.pr.Mark})
	}
	r := Reading{TitleKey: title.Key(d.Title)}
	if d.Kind != model.Carrier {
		b.addClosedIssues(d, &facts)
		// Looking for links finds out whether there is anything to look for the next time.
		r.Cites, r.Credits = true, slices.ContainsFunc(b.creditable(d, make([]string, 0, 8)), mentionsCoAuthor)
	}
	if facts.Note != "" || facts.ActionRequired || facts.Fixes != nil || facts.Commands != nil {
		r.Facts = new(facts)
	}
	return r
}

// addClosedIssues adds the issues that a row's title and own commits close: a forge acts on those too.
func (b *builder) addClosedIssues(d *draft, facts *body.Facts) {
	words := body.GitHubWords
	if forge := cmp.Or(b.remote.forge, d.pr.Forge); forge == dialect.GitLab || forge == dialect.BitbucketCloud || d.pr.Forge == dialect.GitLab {
		words = body.GitLabWords
		facts.AddClosed(d.Body, words)
	}
	// A revert quotes the subject that it undoes.
	if !strings.Contains(d.Title, `Revert "`) {
		facts.AddClosed(d.Title, words)
	}
	for _, id := range slices.Backward(d.Commits) {
		c := &b.commits[id]
		isOwnWork := id != d.Commit && b.owner[id] == d.row && len(c.Parents) < 2
		if isOwnWork && !strings.HasPrefix(c.Message, `Revert "`) {
			facts.AddClosed(c.Message, words)
		}
	}
	// A merge script closes the pull request itself with a keyword. On GitLab, an issue may have its number.
	sharesNumbersWithIssues := keyOf(d).forge == dialect.GitHub && words == body.GitHubWords
	if own := slices.Index(facts.Fixes, "#"+strconv.Itoa(d.Number)); own >= 0 && sharesNumbersWithIssues {
		facts.Fixes = slices.Concat(facts.Fixes[:own], facts.Fixes[own+1:])
	}
}
