package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
	"unicode/utf8"

	"mergelog/model"
	"mergelog/model/text"
)

// The field names in this file are a promise to scripts: add, but never change or remove.

type mergeJSON struct {
	ID               string        `json:"id"`
	Hash             string        `json:"hash"`
	Number           int           `json:"number,omitempty"`
	Title            string        `json:"title"`
	Author           string        `json:"author"`
	MergedAt         string        `json:"merged_at"`
	URL              string        `json:"url,omitempty"`
	Body             string        `json:"body,omitempty"`
	Batch            *batchRefJSON `json:"batch,omitempty"`
	Labels           []labelJSON   `json:"labels,omitempty"`
	ReleaseNote      string        `json:"release_note,omitempty"`
	ActionRequired   bool          `json:"action_required,omitempty"`
	Fixes            []string      `json:"fixes,omitempty"`
	FirstRelease     string        `json:"first_release,omitempty"`
	Releases         []string      `json:"releases,omitempty"`
	CherryPickOf     []linkJSON    `json:"cherry_pick_of,omitempty"`
	CherryPicks      []linkJSON    `json:"cherry_picks,omitempty"`
	Reverts          []linkJSON    `json:"reverts,omitempty"`
	RevertedBy       []linkJSON    `json:"reverted_by,omitempty"`
	RelandedBy       []linkJSON    `json:"relanded_by,omitempty"`
	PartlyReverts    []linkJSON    `json:"partly_reverts,omitempty"`
	PartlyRevertedBy []linkJSON    `json:"partly_reverted_by,omitempty"`
	MergedVia        []linkJSON    `json:"merged_via,omitempty"`
	BroughtIn        []linkJSON    `json:"brought_in,omitempty"`
	CoAuthors        []string      `json:"co_authors,omitempty"`
	Milestone        string        `json:"milestone,omitempty"`
	Files            []fileJSON    `json:"files,omitempty"`
	Commits          []commitJSON  `json:"commits,omitempty"`
}

type batchRefJSON struct {
	ID       string `json:"id"`
	PRs      []int  `json:"prs"`
	Inferred bool   `json:"inferred"`
}

type batchJSON struct {
	*batchRefJSON
	Members  []int  `json:"members"`
	MergedAt string `json:"merged_at"`
}

type labelJSON struct {
	Name     string `json:"name"`
	Source   string `json:"source"`
	Evidence string `json:"evidence"`
}

type linkJSON struct {
	Number  int    `json:"number,omitempty"`
	ID      string `json:"id,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Partial bool   `json:"partial,omitempty"`
}

type tallyJSON struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

type clearedJSON struct {
	Directory string `json:"directory"`
	Bytes     int64  `json:"bytes"`
}

// record is anything that makes a line of output.
type record interface{ record() }

func (mergeJSON) record()   {}
func (batchJSON) record()   {}
func (tallyJSON) record()   {}
func (clearedJSON) record() {}

func timeJSON(m *model.Merge) string { return m.MergedAt().Format(time.RFC3339) }

func newBatchRefJSON(h *model.Snapshot, b *model.Batch) *batchRefJSON {
	if b == nil {
		return nil
	}
	return &batchRefJSON{h.BatchID(b), b.Listed, b.Inferred}
}

func newMergeJSON(h *model.Snapshot, row model.Row) mergeJSON {
	m := &h.Merges[row]
	links := func(r model.Relation) (found []linkJSON) {
		for _, link := range m.Links {
			if link.Relation == r && link.Row == model.NoRow {
				found = append(found, linkJSON{Number: link.Number})
			} else if link.Relation == r {
				found = append(found, linkJSON{link.Number, h.Merges[link.Row].ID(), h.Merges[link.Row].Into, link.Partial})
			}
		}
		return found
	}
	j := mergeJSON{
		ID: m.ID(), Hash: m.Hash.String(), Number: m.Number, Title: m.Title, Author: m.Author,
		MergedAt: timeJSON(m), URL: m.URL, Body: m.Body, Batch: newBatchRefJSON(h, h.BatchOf(row)),
		ReleaseNote: m.Note, ActionRequired: m.ActionRequired, Fixes: m.Fixes, FirstRelease: m.FirstRelease,
		CherryPickOf: links(model.CherryPickOf), CherryPicks: links(model.CherryPickedAs),
		Reverts: links(model.Reverts), RevertedBy: links(model.RevertedBy), RelandedBy: links(model.RelandedBy),
		PartlyReverts: links(model.PartlyReverts), PartlyRevertedBy: links(model.PartlyRevertedBy),
		MergedVia: links(model.MergedVia), BroughtIn: links(model.BroughtIn), CoAuthors: m.CoAuthors, Milestone: m.Milestone,
	}
	for _, shipment := range h.Shipping().Shipments(row) {
		j.Releases = append(j.Releases, shipment.Tag.Name)
	}
	for _, l := range h.LabelsOf(row) {
		j.Labels = append(j.Labels, labelJSON{l.Name, l.Source.String(), l.Evidence})
	}
	return j
}

// writeJSON also escapes what encoding/json lets through and a terminal obeys:
// DEL, the C1 controls and the direction overrides.
func (a *app) writeJSON(r record) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	rest := encoded.Bytes()
	for {
		at := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && text.Unsafe(r) })
		if at < 0 {
			_, err := a.out.Write(rest)
			return err
		}
		unsafe, size := utf8.DecodeRune(rest[at:])
		// The Write above reports a failure of this one too.
		_, _ = fmt.Fprintf(a.out, `%s\u%04x`, rest[:at], unsafe)
		rest = rest[at+size:]
	}
}
