package change

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mergelog/gitsrc/internal/gitdir"
	"mergelog/model"
	"mergelog/model/text"
)

// usualIgnoreFile is the one that GitHub and GitLab honour unasked.
const usualIgnoreFile = ".git-blame-ignore-revs"

// ignoreList holds the commits that blame is to look past.
type ignoreList struct {
	commits map[model.CommitID]bool
	notices []string
}

func (p *readers) ignoredCommits(g *model.Graph) ignoreList {
	list, config, present := ignoreList{commits: map[model.CommitID]bool{}}, p.repo.DiffConfig(), p.presentFiles()
	if !config.ClearsIgnoreRevs && !slices.Contains(config.IgnoreRevsFiles, usualIgnoreFile) {
		list.add(g, usualIgnoreFile, present(usualIgnoreFile))
	}
	for _, name := range config.IgnoreRevsFiles {
		data, err := p.repo.NamedFile(name)
		// People name the file in their own settings, for all the repositories that have it.
		if errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(name) {
			data, err = present(name), nil
		}
		if err != nil {
			list.notices = append(list.notices, fmt.Sprintf("blame.ignoreRevsFile names %s, which cannot be read: %v", name, err))
		}
		list.add(g, name, data)
	}
	return list
}

// add reads a hash from each line. A hash that the history lacks is another branch's.
func (l *ignoreList) add(g *model.Graph, name string, data []byte) {
	data, _ = text.Decode(data)
	number, complained := 0, false
	for line := range strings.Lines(string(data)) {
		number++
		line, _, _ = strings.Cut(line, "#")
		line = strings.ToLower(strings.TrimSpace(line))
		hash, isHash := gitdir.ParseHash(line)
		switch {
		case isHash && g.Find(hash) != model.NoCommit:
			l.commits[g.Find(hash)] = true
		case !isHash && line != "" && !complained:
			l.notices, complained = append(l.notices, fmt.Sprintf("%s:%d is not a commit's full hash, and ignores nothing", name, number)), true
		}
	}
}

// isIgnored reports whether a change is to be looked past. The lists name a pull request's own
// commits, so its merge is too if none but those changed the file.
func (b *blamer) isIgnored(c fileChange, row model.Row) bool {
	listed, g := b.ignored.commits, b.mainline.Graph
	if listed[c.commit] || len(listed) == 0 || row == model.NoRow || len(g.Commits[c.commit].Parents) < 2 {
		return listed[c.commit]
	}
	brought := b.mainline.Merges[row].Commits
	if !slices.ContainsFunc(brought, func(id model.CommitID) bool { return listed[id] }) {
		return false
	}
	file, reformatted := fileWalk{mainline: b.mainline, path: c.path}, false
	for _, id := range brought {
		if len(g.Commits[id].Parents) > 1 {
			continue
		}
		before, errBefore := file.versionIn(b.first(), g.Commits[id].FirstParent())
		after, errAfter := file.versionIn(b.first(), id)
		if errBefore != nil || errAfter != nil || before != after && !listed[id] {
			return false
		}
		reformatted = reformatted || before != after
	}
	return reformatted
}
