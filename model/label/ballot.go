package label

import (
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
)

// ballot adds up the votes on one merge's SIG.
type ballot struct {
	score [maxSIGs]float64
	// usual is each SIG's share of all labelled merges. A lesson votes only for what it adds to that.
	usual []float64
	// reasons holds, for each SIG, the strongest single vote.
	reasons [maxSIGs]reason
}

type reason struct {
	weight float64
	// lesson is nil where the reason is the SIG's name, found in place.
	lesson *lesson
	place  string
}

func (b *ballot) cast(sig int, r reason) {
	if b.score[sig] += r.weight; r.weight > b.reasons[sig].weight {
		b.reasons[sig] = r
	}
}

// hear lets some lessons vote as one witness: each SIG gets the most that any of
// them gives it. Adding them up would count one fact once for each word that hints at it.
func (b *ballot) hear(voice float64, ls ...*lesson) {
	var best [maxSIGs]reason
	for _, l := range ls {
		if l == nil {
			continue
		}
		for _, c := range l.bySIG {
			if weight := voice * (c.weight()/(l.all.weight()+doubt) - b.usual[c.sig]); weight > best[c.sig].weight {
				best[c.sig] = reason{weight: weight, lesson: l}
			}
		}
	}
	for sig, r := range &best {
		if r.weight > 0 {
			b.cast(sig, r)
		}
	}
}

// hearNames votes for the SIGs that some words are the names of. A name counts
// in full until merges that name their SIG show it to be an everyday word, as "node" is.
func (b *ballot) hearNames(voice float64, place string, ls []*lesson) {
	for _, l := range ls {
		if sig := l.names - 1; sig >= 0 {
			trust := (float64(l.countOf(sig).named) + faith) / (float64(l.all.named) + faith)
			b.cast(sig, reason{weight: voice * trust, place: place})
		}
	}
}

// infer returns the SIGs that a merge should have and lacks. An author who
// names a SIG, or a user whose rule does, is not second-guessed.
func (s *sigs) infer(m *model.Merge, c change, have []model.Label) []model.Label {
	if len(s.names) == 0 || s.among(have, model.FromConfig) != nil {
		return nil
	}
	b := ballot{usual: s.usual}
	var title []*lesson
	for _, word := range headline(m) {
		if l := s.titleWords[word]; l != nil {
			title = append(title, l)
		}
	}
	b.hear(headlineVoice, title...)
	b.hearNames(nameInTitleVoice, "title or note", title)
	if !c.isSweep() {
		b.hear(authorVoice, s.authors[strings.ToLower(m.Author)])
		for _, in := range c.byDir() {
			// A directory speaks for as much as it has seen, and leaves the rest to its parent.
			voice := dirVoice * in.weight
			for d := in.key; d.parent != nil && voice > 0.001; d = d.parent {
				b.hear(voice, &d.lesson)
				voice *= doubt / (d.lesson.all.weight() + doubt)
			}
			b.hear(pathWordVoice*in.weight, in.key.words...)
			b.hearNames(nameInPathVoice*in.weight, "changed paths", in.key.words)
		}
	}

	scores, owners := b.score[:len(s.names)], s.among(have, model.FromOwners)
	for _, sig := range owners {
		scores[sig] = 0
	}
	var labels []model.Label
	for _, needed := range []float64{minFirst, minSecond}[min(1, len(owners)):] {
		sig := slices.Index(scores, slices.Max(scores))
		if scores[sig] >= needed {
			labels = append(labels, inferred(s.names[sig], s.evidence(sig, b.reasons[sig])))
		}
		scores[sig] = 0
	}
	return labels
}

func (s *sigs) evidence(sig int, r reason) string {
	if r.lesson == nil {
		return `"` + strings.TrimPrefix(s.names[sig], "sig/") + `" is in the ` + r.place
	}
	with, all := r.lesson.countOf(sig), r.lesson.all
	return strconv.Itoa(with.named+with.owned) + " of " + strconv.Itoa(all.named+all.owned) + " labelled merges " + r.lesson.about + " have it"
}

func (c change) isSweep() bool {
	if len(c.files) <= sweepAreas {
		return false
	}
	var areas shares[string]
	for _, f := range c.files {
		areas.add(f.area.area, f.weight)
	}
	return len(areas) > sweepAreas && areas.top().weight < minOwned*c.weight
}
