// Package build turns a commit graph into an index of merges: rows, titles,
// authors, batches, links and releases. Labels that need paths come later.
package build

import (
	"sync"

	"mergelog/model"
	"mergelog/model/body"
	"mergelog/model/changelog"
	"mergelog/model/internal/dialect"
	"mergelog/model/internal/parallel"
	"mergelog/model/internal/people"
	"mergelog/model/label"
)

// Line is a branch whose first parents become rows.
type Line struct {
	Name string
	Tip  model.Hash
	// Release is true for a branch that takes backports.
	Release bool
}

// Input is everything that an index is derived from.
type Input struct {
	Graph *model.Graph
	// Lines claim commits in order: a merge belongs to the first that holds it.
	Lines []Line
	Tags  []model.Tag
	// Remote is the URL that pull requests are taken to live under, if any.
	Remote string
	// URLTemplate holds "{number}", and overrides every other source of a URL.
	URLTemplate string
	// ReleaseTags are globs for the project's own releases; nil leaves the choice to the history.
	ReleaseTags []string
	// Mailmap is the content of .mailmap.
	Mailmap string
	// Changelog holds the entries of every changelog, file by file. Of two that cite one pull request, the first wins.
	Changelog []changelog.Entry
	// Pulls are a forge's records, in any order.
	Pulls []model.Pull
}

// draft is a row under construction, with what its message said.
type draft struct {
	*model.Merge
	pr dialect.PR
	// numberInMessage is false where only a forge's record gave the number.
	numberInMessage bool
	// pull is the forge's record, if there is one.
	pull    *model.Pull
	entries []*changelog.Entry
	// onMainline is true for a first parent of an indexed branch.
	onMainline bool
	// openedByBot stays true when a robot's backport is credited to a person.
	openedByBot bool
	// members are a rollup's.
	members []*draft
	row     model.Row
}

type builder struct {
	Input
	commits []model.Commit
	remote  remote
	// drafts are newest first once findRows has returned.
	drafts []*draft
	// merges are the drafts' own, once they are in order.
	merges []model.Merge
	// readings are the rows', once they have been described.
	readings []Reading
	// at holds the row of each commit that is one, or part of one.
	at []*draft
	// owner holds each commit's row, as owners gives it.
	owner   []model.Row
	pullsAt map[model.CommitID][]*model.Pull
}

// Index builds the rows of every line. The graph may be incomplete.
func Index(in Input) *model.Index {
	x, _ := Reindex(in, nil)
	return x
}

// Reindex gives what Index gives, sooner if it has the readings of an earlier call. It returns those for the next.
func Reindex(in Input, earlier []Reading) (*model.Index, []Reading) {
	b := &builder{Input: in, commits: in.Graph.Commits, remote: parseRemote(in.Remote)}
	x := &model.Index{Graph: in.Graph}
	// The background work writes only fields that the work beside it does not touch.
	var background sync.WaitGroup
	var directory *people.Directory
	var releases []model.Tag
	background.Go(func() {
		directory, x.Renames = b.findPeople()
		releases = Releases(in)
	})
	unplaced := b.placePulls()
	b.findRows()
	if len(in.Pulls) > 0 {
		b.joinByNumber(unplaced)
	}
	b.describeRows(earlier)
	b.link()
	background.Wait()
	background.Go(func() {
		b.findURLs()
		x.Batches = b.findBatches()
	})
	b.nameAuthors(directory)
	background.Wait()
	x.Merges, x.Labels = b.merges, make([][]model.Label, len(b.drafts))
	parallel.Each(len(b.drafts), func(i int) {
		d, commands := b.drafts[i], []body.Command(nil)
		if facts := b.readings[i].Facts; facts != nil {
			commands = facts.Commands
		}
		x.Labels[i], d.Removed = label.FromMessage(d.Title, commands)
		d.takeNote()
		x.Labels[i] = append(x.Labels[i], d.changelogLabels()...)
		d.Synced = d.pull != nil
		if d.Synced {
			labels, actionRequired := label.FromForge(d.pull.Labels)
			x.Labels[i], d.ActionRequired = append(labels, x.Labels[i]...), d.ActionRequired || actionRequired
		}
	})
	return WithReleases(x, releases), b.readings
}

// Refine adds the links that rest on what the rows changed, and so needs the paths
// of x. patchIDs is asked only about likely pairs. It changes x.Merges.
func Refine(x *model.Index, patchIDs func([]Trees) []PatchID) {
	checkNamesakes(x)
	narrowReverts(x)
	linkBackports(x, patchIDs)
	markPartialBackports(x)
	shareNotes(x)
}

// tally counts strings, and finds the commonest whatever order they came in.
type tally map[string]int

func (t tally) top() (name string, count int) {
	for s, n := range t {
		if n > count || n == count && s < name {
			name, count = s, n
		}
	}
	return name, count
}
