package change

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mergelog/gitsrc"
	"mergelog/model"
)

// commitsPerRound is how many commits Follow looks at between two answers.
const commitsPerRound = 64

// Follow is like Pickaxe for the commits that changed a file, under this name or
// an earlier one. As for `git log --follow`, a file that began as a copy has the history of its original.
func (s Source) Follow(ctx context.Context, mainline *model.Mainline, commits []model.CommitID, path string, judged func(model.CommitID, []string)) (caveat string, err error) {
	w := &fileWalk{readers: s.readers(gitsrc.LargeCache / 2), mainline: mainline, next: mainline.Tip, path: path}
	w.version, err = w.first().version(mainline.Graph, mainline.Tip, path)
	for err == nil && len(commits) > 0 {
		var changes []fileChange
		changes, err = w.changes(ctx, commitsPerRound)
		if errors.Is(err, errShallow) {
			w.next, err = model.NoCommit, nil
		}
		for ; len(commits) > 0 && commits[0] > w.next; commits = commits[1:] {
			var files []string
			if slices.ContainsFunc(changes, func(c fileChange) bool { return c.commit == commits[0] }) {
				files = []string{w.path}
			}
			judged(commits[0], files)
		}
		if added := addition(changes); err == nil && len(commits) > 0 && added != nil {
			err = w.followRename(ctx, added, true)
			if gitsrc.IsAbsent(err) {
				caveat, err = fmt.Sprintf("follow: cannot tell whether %s had another name before %s%s",
					w.path, mainline.Graph.Commits[added.commit].Hash.Short(), lacksContents), nil
			}
		}
	}
	if gitsrc.IsAbsent(err) {
		err = errors.New("follow: needs the trees, which this partial clone lacks; " + gitsrc.Refetch + " gets them")
	}
	return caveat, err
}
