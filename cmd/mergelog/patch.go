package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"mergelog/model"
	"mergelog/model/text"
)

// showDiff writes a merge with a patch that gives exactly its tree, or says where it does not.
func (a *app) showDiff(ctx context.Context, h *model.Snapshot, row model.Row, change model.Change) error {
	// git apply would take a diff that the body quotes for part of the patch, unless it is indented.
	if !a.json {
		if err := a.printf("%s\n", describe(h, row, change, "    ")); err != nil {
			return err
		}
	}
	var inexact []string
	for files := range slices.Chunk(change.Files, 64) {
		part, err := a.repo.DiffFiles(ctx, h.Index, &h.Merges[row], files)
		if err != nil {
			return err
		}
		change.Absent = cmp.Or(part.Absent, change.Absent)
		for i, file := range part.Files {
			patch, exact, err := a.patchOf(file)
			if a.json {
				files[i].Patch = patch
			} else if err == nil {
				_, err = a.out.WriteString(patch)
			}
			if err != nil {
				return err
			}
			if !exact {
				inexact = append(inexact, file.Path)
			}
		}
	}
	if change.Absent != "" {
		warn(change.Absent)
	}
	if inexact != nil {
		advice := ""
		if change.Absent == "" && isTerminal(os.Stdout) {
			advice = "; send it to a file or a pipe to get binary patches"
		}
		warn("the patch does not give exactly: " + strings.Join(inexact, ", ") + advice)
	}
	if a.json {
		return a.writeJSON(newDetailJSON(h, row, change))
	}
	return nil
}

// patchOf returns a patch that is safe to write. A file that is not plain text
// gets a binary patch, unless a person is reading; its lines follow as a comment.
func (a *app) patchOf(f model.File) (patch string, exact bool, err error) {
	if f.Omitted == "" && (f.PatchIsText() || a.json && utf8.ValidString(f.Patch)) {
		return f.Patch, true, nil
	}
	if a.json && f.Omitted != "" {
		return "", false, nil
	}
	if a.json || !isTerminal(os.Stdout) {
		if patch, err = a.repo.BinaryPatch(f); patch != "" || err != nil {
			var readable strings.Builder
			f.Diff.Write(&readable, "# ")
			return patch + text.Safe(readable.String()), true, err
		}
	}
	if f.Omitted == "" {
		return text.Safe(f.Patch), false, nil
	}
	return f.PatchInBrief(), false, nil
}
