package config

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"mergelog/model/text"
)

// WithQuery returns the user's file with one more saved query. It only inserts text, because
// the YAML encoder drops blank lines, and would rewrite the queries that look like tags or comments.
func WithQuery(file string, data []byte, name, query string) ([]byte, error) {
	before, err := ParseSettings(file, data)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(before.Queries, func(q SavedQuery) bool { return strings.EqualFold(q.Name, name) }); i >= 0 {
		return nil, fmt.Errorf("%q is already the name of %s; choose another", name, before.Queries[i].Query)
	}
	if !utf8.Valid(data) {
		return nil, errors.New(file + " is not UTF-8; save it as UTF-8, and try again")
	}
	entry := yamlText(name) + ": " + yamlText(query)
	grown := insertQuery(data, entry)
	after, err := ParseSettings(file, grown)
	isNew := func(q SavedQuery) bool { return q.Name == name && q.Query == query }
	if err != nil || len(after.Queries) != len(before.Queries)+1 || !slices.ContainsFunc(after.Queries, isNew) {
		return nil, fmt.Errorf("%s is laid out in a way that cannot be added to; put this under queries: %s", file, entry)
	}
	return grown, nil
}

var plainWords = text.Pattern(`^[a-z]+(?:[ :/-][a-z0-9]+)*$`)

// yamlText quotes a text unless it is plainly words.
func yamlText(s string) string {
	if plainWords().MatchString(s) {
		return s
	}
	return strconv.Quote(s)
}

// insertQuery makes an entry the first under "queries", or adds that setting at the end.
func insertQuery(data []byte, entry string) []byte {
	newline := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		newline = "\r\n"
	}
	source := string(data)
	if source != "" && !strings.HasSuffix(source, "\n") {
		source += newline
	}
	key, value := findSetting(data, "queries")
	lines := strings.SplitAfter(source, "\n")
	switch {
	case key == nil || value.Line > len(lines):
		return []byte(source + "queries:" + newline + "  " + entry + newline)
	case value.Style == yaml.FlowStyle:
		lines[value.Line-1] = strings.Replace(lines[value.Line-1], "{", "{"+entry+", ", 1)
	case len(value.Content) > 0:
		lines[key.Line-1] += strings.Repeat(" ", value.Content[0].Column-1) + entry + newline
	default:
		lines[key.Line-1] += strings.Repeat(" ", key.Column+1) + entry + newline
	}
	return []byte(strings.Join(lines, ""))
}

// findSetting returns nil for one that is not set.
func findSetting(data []byte, name string) (key, value *yaml.Node) {
	var document yaml.Node
	if yaml.Unmarshal(data, &document) != nil || len(document.Content) == 0 {
		return nil, nil
	}
	for key, value := range new(parser).pairs(document.Content[0]) {
		if strings.EqualFold(key.Value, name) {
			return key, value
		}
	}
	return nil, nil
}
