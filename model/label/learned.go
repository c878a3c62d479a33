package label

import (
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"mergelog/model"
	"mergelog/model/internal/parallel"
)

// Memo lets a later Labeller keep the labels of the rows that have not changed.
// What is learned changes only when the history passes a checkpoint, or when what
// it was learned from does; until then a row's labels depend on that row alone.
type Memo struct {
	// Key sums up all that was learned from, and Rows each row's own facts.
	Key  uint64
	Rows []uint64
	// Learned is opaque. It may be empty, and then is learned again.
	Learned string
}

// learned is what a history teaches. Its fields are exported for encoding/gob.
type learned struct {
	SIGs, ForgeAreas *classifier
	Areas            *areas
}

func learn(examples []*example, tree *tree) *learned {
	l := &learned{}
	var others sync.WaitGroup
	others.Go(func() {
		l.Areas = learnAreas(examples, tree)
		l.ForgeAreas = learnClassifier("an area", examples, tree.dirs, func(l model.Label) bool { return l.Source == model.FromForge && l.Family() == "area" })
	})
	l.SIGs = learnClassifier("a SIG", examples, tree.dirs, func(l model.Label) bool { return l.Family() == "sig" })
	others.Wait()
	return l
}

func (l *learned) encode() string {
	var out strings.Builder
	if gob.NewEncoder(&out).Encode(l) != nil {
		return ""
	}
	return out.String()
}

func decodeLearned(data string) *learned {
	l := &learned{}
	if gob.NewDecoder(strings.NewReader(data)).Decode(l) != nil || l.SIGs == nil || l.ForgeAreas == nil || l.Areas == nil {
		return nil
	}
	return l
}

const (
	// A history shorter than minCheckpointRows is quick to learn again, so all of it is learned from.
	minCheckpointRows = 1024
	// At most one row in checkpointSpacing is left out. Of 31,000 rows, fewer than 512 are.
	checkpointSpacing = 32
	// No row is left out if the older ones have under this many times the newest ones' labels, as after a partial sync.
	minOldToNew = 4
)

// checkpoint returns the rows to learn from: the oldest of head, up to a round number that a pull seldom changes.
func checkpoint(x *model.Index, head []model.Row) []model.Row {
	if len(head) < minCheckpointRows {
		return head
	}
	powerOfTwo := 1 << (bits.Len(uint(len(head)/checkpointSpacing)) - 1)
	newest := len(head) % powerOfTwo
	stated := func(rows []model.Row) (byForge, all int) {
		for _, row := range rows {
			for _, l := range x.Labels[row] {
				all++
				if l.Source == model.FromForge {
					byForge++
				}
			}
		}
		return byForge, all
	}
	newByForge, newAll := stated(head[:newest])
	oldByForge, oldAll := stated(head[newest:])
	if newByForge*minOldToNew > oldByForge || newAll*minOldToNew > oldAll {
		return head
	}
	return head[newest:]
}

// digestRows sums up, for each row, all that its labels depend on besides what is learned.
func digestRows(x *model.Index, n names) []uint64 {
	digests := make([]uint64, len(x.Merges))
	parallel.Spans(len(digests), func(from, to int) {
		var facts []byte
		add := func(texts ...string) {
			for _, s := range texts {
				facts = append(binary.AppendUvarint(facts, uint64(len(s))), s...)
			}
		}
		for row := from; row < to; row++ {
			m := &x.Merges[row]
			// The two commits fix the paths, but a partial clone may come to know them later.
			facts = append(strconv.AppendBool(append(facts[:0], m.Hash[:]...), m.Rollup), byte(m.Kind))
			if base, _ := x.Span(m); base != model.NoCommit {
				facts = append(facts, x.Graph.Commits[base].Hash[:]...)
			}
			facts = binary.AppendUvarint(binary.AppendUvarint(facts, uint64(len(x.PathsOf(model.Row(row))))), uint64(m.Number))
			add(m.Title, m.Note, m.Author)
			for _, l := range x.Labels[row] {
				add(n.of(l.Name), l.Source.String(), l.Evidence)
			}
			for _, name := range m.Removed {
				add("-", name, n.of(name))
			}
			digests[row] = xxhash.Sum64(facts)
		}
	})
	for row := range slices.Backward(digests) {
		for _, source := range sourcesOf(x, model.Row(row)) {
			digests[row] = xxhash.Sum64(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, digests[row]), digests[source]))
		}
	}
	return digests
}

// learningKey sums up the rules, and the rows that are learned from.
func learningKey(owned ownership, n names, digests []uint64, taught []model.Row) uint64 {
	sum := xxhash.New()
	for _, rule := range owned.rules {
		for _, name := range rule.Labels {
			_, _ = fmt.Fprintf(sum, "%q %q\n", rule.Glob, n.of(name))
		}
	}
	// What an OWNERS file says of people gives no label, and changes far more often than the rest.
	for _, dir := range slices.Sorted(maps.Keys(owned.owners)) {
		if file := owned.owners[dir]; file.rules != nil || file.noParentOwners {
			_, _ = fmt.Fprintf(sum, "%q %t\n", dir, file.noParentOwners)
			for _, rule := range file.rules {
				_, _ = fmt.Fprintf(sum, "%v %#v %#v\n", rule.filter, rule.labels, rule.teams)
			}
		}
	}
	for _, rule := range owned.codeOwners.rules {
		for _, team := range rule.teams {
			_, _ = sum.WriteString(n.of(team.label))
		}
	}
	facts := fmt.Appendf(nil, "%q\n", owned.codeOwnersSource)
	for _, row := range taught {
		facts = binary.LittleEndian.AppendUint64(facts, digests[row])
	}
	_, _ = sum.Write(facts)
	return sum.Sum64()
}
