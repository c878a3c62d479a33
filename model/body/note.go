package body

import (
	"strings"

	"mergelog/model/text"
)

// fencedNote reads a fence tagged release-note, or an untagged one that follows
// the template's heading.
func fencedNote(b block, underHeading bool) (note string, flagged, ok bool) {
	for _, tag := range []string{"release-note-action-required", "release-notes", "release-note", "release note"} {
		if hasPrefixFold(b.info, tag) {
			note = strings.TrimLeft(b.info[len(tag):], ":- ") + "\n" + b.code
			return note, strings.HasSuffix(tag, "required"), true
		}
	}
	if !underHeading {
		return "", false, false
	}
	if strings.TrimSpace(b.code) == "" || strings.Contains(b.info, " ") {
		return b.info + "\n" + b.code, false, true
	}
	return b.code, false, b.info == ""
}

// trailerNote reads the one-line notes of projects without a release-note fence.
func trailerNote(line string) (note string, flagged, ok bool) {
	if note, ok := strings.CutPrefix(line, "changelog:"); ok {
		return note, false, true
	}
	for _, key := range []string{"BREAKING CHANGE:", "BREAKING-CHANGE:"} {
		if note, ok := strings.CutPrefix(line, key); ok {
			return note, true, true
		}
	}
	return "", false, false
}

func isNoteHeading(name string) bool {
	return hasPrefixFold(name, "release note") || hasPrefixFold(name, "release-note") ||
		hasPrefixFold(name, "does this pr introduce a user-facing change")
}

// isNone reports whether a note only says that there is none.
func isNone(note string) bool {
	if len(note) > 60 {
		return strings.TrimSpace(note) == ""
	}
	word := strings.ToLower(strings.Join(text.Words(note), ""))
	if word == "" {
		return !strings.ContainsFunc(note, func(r rune) bool { return r > 0x2e7f })
	}
	switch strings.TrimPrefix(word, "releasenote") {
	case "", "none", "na", "no", "nonenone":
		return true
	}
	return false
}

func (f *Facts) addNote(note string, flagged bool) {
	if note = strings.TrimSpace(note); isNone(note) {
		return
	}
	note = strings.TrimSpace(strings.TrimPrefix(note, "release-note\n"))
	if f.Note != "" {
		f.Note += "\n"
	}
	f.Note += note
	words := strings.ReplaceAll(strings.ToLower(note), "action-required", "action required")
	flagged = flagged || strings.Count(words, "action required") > strings.Count(words, "no action required")
	f.ActionRequired = f.ActionRequired || flagged
}
