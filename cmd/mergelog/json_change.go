package main

import "mergelog/model"

// The field names in this file are a promise to scripts, as those in json.go are.

type fileJSON struct {
	Path        string       `json:"path"`
	Status      model.Status `json:"status"`
	Patch       string       `json:"patch,omitempty"`
	RenamedFrom string       `json:"renamed_from,omitempty"`
	RenamedTo   string       `json:"renamed_to,omitempty"`
}

type commitJSON struct {
	Hash    string `json:"hash"`
	Author  string `json:"author"`
	Subject string `json:"subject"`
}

type blameJSON struct {
	Path  string     `json:"path"`
	Start int        `json:"start"`
	End   int        `json:"end"`
	Merge *mergeJSON `json:"merge,omitempty"`
}

func (blameJSON) record() {}

func newBlameJSON(h *model.Snapshot, path string, run model.LineRange, row model.Row) blameJSON {
	j := blameJSON{Path: path, Start: run.Start, End: run.Start + run.Count - 1}
	if row != model.NoRow {
		j.Merge = new(newMergeJSON(h, row))
	}
	return j
}

func newDetailJSON(h *model.Snapshot, row model.Row, change model.Change) mergeJSON {
	j := newMergeJSON(h, row)
	for _, file := range change.Files {
		j.Files = append(j.Files, fileJSON{file.Path, file.Status, file.Patch, file.RenamedFrom, file.RenamedTo})
	}
	for _, id := range h.Merges[row].Commits {
		c := &h.Graph.Commits[id]
		j.Commits = append(j.Commits, commitJSON{c.Hash.String(), h.AuthorOf(c), c.Subject()})
	}
	return j
}
