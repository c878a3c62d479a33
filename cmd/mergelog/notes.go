package main

import (
	"errors"
	"path/filepath"
	"text/template"

	"github.com/spf13/cobra"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/model/notes"
	"mergelog/model/query"
)

// notesOptions are the flags of notes.
type notesOptions struct {
	notes.Options
	template string
}

func (a *app) notesCommand() *cobra.Command {
	cmd := a.queryCommand("notes", "Draft release notes as Markdown",
		"  mergelog notes -r v1.6.0..v1.7.0\n  mergelog notes -r v1.6.0..v1.7.0 sig:cli --titles")
	var opts notesOptions
	choiceFlag(cmd, &opts.Group, "group", "group by this kind of label (default the first that sorts them), or write a changelog", "sig", "kind", "area", "release")
	cmd.Flags().StringVar(&opts.template, "template", "", "write the notes by the Go template in `FILE`")
	cmd.Flags().BoolVar(&opts.Titles, "titles", false, "also list pull requests without a note, by title")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return a.notes(cmd, args, opts) }
	return cmd
}

func (a *app) notes(cmd *cobra.Command, args []string, opts notesOptions) (err error) {
	var form *template.Template
	if cmd.Flags().Changed("template") {
		form, err = a.readTemplate(opts.template)
		if err != nil {
			return err
		}
	}
	if a.workspace != "" {
		return usageError{errors.New("notes are of one repository; name it with -C")}
	}
	opts.Query, err = parseQuery(args)
	if err != nil {
		return err
	}
	result, err := a.search(cmd.Context(), query.Request{Query: opts.Query}, inFull)
	if err != nil {
		return err
	}
	draft := notes.New(result.History.Snapshots[0], result.Items, opts.Options)
	if a.out.JSON {
		output.Warn(draft.Coverage())
		return a.out.Merges(draft.Items())
	}
	var published string
	if form == nil {
		published = draft.Markdown()
	} else {
		published, err = output.FillTemplate(form, result.History.Range, draft)
	}
	if err != nil {
		return usageError{err}
	}
	for _, remark := range draft.Remarks() {
		output.Warn(remark)
	}
	return a.out.Printf("%s", published)
}

func (a *app) readTemplate(name string) (*template.Template, error) {
	if a.out.JSON {
		return nil, usageError{errors.New("give --template or --json, not both")}
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(a.dir), path)
	}
	source, err := output.ReadTemplate(path)
	if err != nil {
		return nil, err
	}
	form, err := output.ParseTemplate(name, source)
	if err != nil {
		return nil, usageError{err}
	}
	return form, nil
}
