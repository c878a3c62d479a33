package main

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"mergelog/model"
	"mergelog/model/notes"
	"mergelog/model/text"
)

// The names in this file are a promise to templates, as those of the JSON are to scripts.

type releaseData struct {
	Name         string            `json:"name"`
	Date         string            `json:"date"`
	Sections     []sectionData     `json:"sections"`
	Contributors []contributorData `json:"contributors"`
}

type sectionData struct {
	Heading string      `json:"heading"`
	Merges  []mergeJSON `json:"merges"`
	Entries []string    `json:"entries"`
}

type contributorData struct {
	Name  string `json:"name"`
	Login bool   `json:"login"`
	Count int    `json:"count"`
	First bool   `json:"first"`
}

// templateFuncs gives a template what its list of merges cannot hold.
func templateFuncs(revision string, releases []releaseData) template.FuncMap {
	var whole releaseData
	for _, r := range releases {
		whole.Sections, whole.Contributors = append(whole.Sections, r.Sections...), append(whole.Contributors, r.Contributors...)
	}
	data := func(v any) func() any { return func() any { return byJSONName(reflect.ValueOf(v)) } }
	return template.FuncMap{
		"revision": data(revision), "releases": data(releases), "sections": data(whole.Sections), "contributors": data(whole.Contributors),
		"markdown": notes.Escape,
		orEmpty:    batchOrEmpty,
		"join":     func(separator string, items []string) string { return strings.Join(items, separator) },
	}
}

func (a *app) readTemplate() (*template.Template, error) {
	path := a.template
	if !filepath.IsAbs(path) {
		path = filepath.Join(a.dir, path)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("read the template: %w", err)
	}
	// A template's name is used as a format in its errors.
	form := template.New(strings.ReplaceAll(a.template, "%", "")).Option("missingkey=error").Funcs(templateFuncs("", nil))
	if _, err := form.Parse(strings.ReplaceAll(string(data), "\r\n", "\n")); err != nil {
		return nil, usageError{err}
	}
	for _, defined := range form.Templates() {
		guardFields(defined.Root)
	}
	return form, nil
}

// fillTemplate returns nothing of a template that fails part of the way.
func fillTemplate(form *template.Template, h *model.Snapshot, draft *notes.Draft) (string, error) {
	var releases []releaseData
	var rows []model.Row
	for _, part := range draft.Parts() {
		release := releaseData{Name: part.Release.Name}
		if release.Name != "" {
			release.Date = model.Date(part.Release.Time)
		}
		for _, s := range part.Sections {
			section := sectionData{Heading: s.Heading}
			for _, entry := range s.Entries {
				section.Entries, rows = append(section.Entries, strings.TrimSuffix(entry.Markdown, "\n")), append(rows, entry.Rows...)
				section.Merges = append(section.Merges, mergesJSON(h, entry.Rows)...)
			}
			release.Sections = append(release.Sections, section)
		}
		for _, c := range part.Contributors {
			release.Contributors = append(release.Contributors, contributorData{c.Name, c.IsLogin, c.Merges, c.First})
		}
		releases = append(releases, release)
	}
	slices.Sort(rows)
	var out strings.Builder
	if err := form.Funcs(templateFuncs(h.Range, releases)).Execute(&out, byJSONName(reflect.ValueOf(mergesJSON(h, rows)))); err != nil {
		return "", usageError{fmt.Errorf("%w; the dot is the list of merges, whose fields are named as in --json: {{range .}}{{.title}}{{end}}", err)}
	}
	return out.String(), nil
}

func mergesJSON(h *model.Snapshot, rows []model.Row) []mergeJSON {
	merges := make([]mergeJSON, len(rows))
	for i, row := range rows {
		merges[i] = newMergeJSON(h, row)
	}
	return merges
}

// byJSONName turns structs into maps. Unlike a trip through JSON it keeps the
// empty fields, so that only a misspelt name is an error, and keeps integers whole.
func byJSONName(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Pointer && v.IsNil():
		return nil
	case v.Kind() == reflect.Pointer:
		return byJSONName(v.Elem())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = byJSONName(v.Index(i))
		}
		return items
	case v.Kind() == reflect.Struct:
		fields := map[string]any{}
		for i := range v.NumField() {
			name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
			fields[name] = byJSONName(v.Field(i))
		}
		return fields
	}
	return v.Interface()
}
