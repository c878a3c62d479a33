package picker

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/query"
	"mergelog/model/text"
	"mergelog/tui/internal/screen"
)

// Kind registers the pickers.
var Kind = screen.Kind{Blank: &Model{}, Openers: openers}

// facet is something that merges are counted and filtered by.
type facet struct {
	action screen.Action
	// family is that of its labels, and "" for authors, packages and repositories. filter is the query's name for it.
	family, filter string
	noun, whence   string
}

var (
	sigs = facet{screen.Finding.Action("sig", "s", "Pick SIGs, or teams if there are none"), "sig", "sig", "SIG",
		"They come from /sig lines in messages, sig/ labels in OWNERS files, and rules in .mergelog.yaml, and are never made up."}
	teams = facet{sigs.action, "team", "label", "team", "They come from CODEOWNERS."}
	areas = facet{screen.Finding.Action("area", "a", "Pick areas"), "area", "area", "area",
		"They come from messages, OWNERS files, title prefixes and directories."}
	kinds = facet{screen.Finding.Action("kind", "K", "Pick kinds"), "kind", "kind", "kind",
		"They come from /kind lines, and from titles such as \"fix: …\"."}
	authors  = facet{screen.Finding.Action("author", "u", "Pick authors"), "", "author", "author", "There are no merges."}
	packages = facet{screen.Finding.Action("package", "P", "Pick packages"), "", "package", "package",
		"They come from manifests such as go.mod and package.json, and from the names of tags, where a repository has several."}
	repos = facet{screen.Finding.Action("repo", "W", "Pick repositories of the workspace"), "", "repo", "repo", "There are no merges."}

	// Saved opens the picker of saved queries.
	Saved = screen.Finding.Action("saved", "p", "Pick a saved query")
)

// openers hint only at what the history has, and first at the first two of those.
func openers(env screen.Env) (keys []screen.Key) {
	has := func(f facet) bool {
		switch {
		case env.History == nil:
		case f == packages:
			return env.History.Any(func(h *model.Snapshot) bool { return h.Packages != nil })
		case f == repos:
			return len(env.History.Snapshots) > 1
		}
		return f == authors || slices.Contains(env.Results.Families, f.family)
	}
	facets := []facet{repos, sigs, areas, kinds, packages, authors}
	if !has(sigs) && has(teams) {
		facets[slices.Index(facets, sigs)] = teams
	}
	present := slices.DeleteFunc(slices.Clone(facets), func(f facet) bool { return !has(f) })
	for _, f := range facets {
		key := screen.Key{Action: f.action, Rank: screen.Spare, Eager: true, Do: func() screen.Request { return f.choice(env, present).open() }}
		if place := slices.Index(present, f); place == 0 || place == 1 {
			key.Hint, key.Rank = f.noun, screen.Lead
		} else if f.family == "" && has(f) {
			key.Hint = f.noun
		}
		keys = append(keys, key)
	}
	return append(keys,
		screen.Key{Action: screen.PickRange, Hint: "range", Rank: screen.Spare, Eager: true, Do: ranges.open},
		screen.Key{Action: Saved, Eager: true, Do: func() screen.Request { return saved(env) }})
}

// choice counts among the merges that the rest of the query matches, so each
// count is what picking it will show.
func (f facet) choice(env screen.Env, present []facet) choice {
	var others []string
	for _, other := range present {
		if other != f {
			others = append(others, other.noun+"s ("+env.Keymap.First(other.action)+")")
		}
	}
	empty := "No " + f.noun + "s here. " + f.whence
	if f != authors {
		empty += "\n\nTry " + strings.Join(others, ", ") + "."
	}
	prefix, counted := "", f.filter
	if f == teams {
		prefix, counted = "team/", f.family
	}
	return choice{
		title: strings.ToUpper(f.noun[:1]) + f.noun[1:], empty: empty, several: true, counted: true,
		offer: func(ctx context.Context, env screen.Env) (options []Option, err error) {
			request := query.Request{Query: env.Query.Without(f.filter), ByDate: true, ShowHidden: env.ShowHidden}
			result, err := env.Repositories.Search(ctx, env.History, request, nil)
			for _, t := range query.Tallies(result.Items, counted) {
				options = append(options, Option{t.Name, prefix + t.Name, text.Number(t.Count)})
			}
			return options, err
		},
		pick: func(env screen.Env, values []string) screen.Request {
			return setQuery(query.Replace(env.Input, f.filter, values...))
		},
	}
}

func setQuery(input string) screen.Request { return screen.All{screen.Home{}, screen.SetQuery(input)} }

// OneOf opens a picker on options that are at hand, and hands pick the position
// of the chosen one. Empty explains a lack of options.
func OneOf(title, empty string, options []Option, pick func(position int) screen.Request) screen.Request {
	positions := map[string]int{}
	for i := range options {
		options[i].Value = strconv.Itoa(i)
		positions[options[i].Value] = i
	}
	return choice{
		title: title, empty: empty,
		offer: func(context.Context, screen.Env) ([]Option, error) { return options, nil },
		pick:  func(_ screen.Env, values []string) screen.Request { return pick(positions[values[0]]) },
	}.open()
}

func saved(env screen.Env) screen.Request {
	var options []Option
	for _, s := range env.Settings.Queries {
		options = append(options, Option{Label: s.Name, Note: s.Query})
	}
	empty := "No saved queries. On the list, " + env.Keymap.First(screen.Save) + " saves the present one under a name."
	return OneOf("Saved query", empty, options, func(i int) screen.Request { return setQuery(env.Settings.Queries[i].Query) })
}

var ranges = choice{
	title: "Branch or range", ranges: true,
	offer: func(ctx context.Context, env screen.Env) (options []Option, err error) {
		refs, err := env.Repositories.Refs(ctx)
		ofPart := map[string]bool{}
		if h := env.Snapshot(); h != nil {
			for _, tag := range h.Releases {
				ofPart[tag.Name] = tag.Part
			}
		}
		var last []Option
		for _, ref := range append(refs, "HEAD") {
			if option := (Option{Label: ref, Value: ref}); ofPart[ref] {
				last = append(last, option)
			} else {
				options = append(options, option)
			}
		}
		return append(options, last...), err
	},
	pick: func(_ screen.Env, values []string) screen.Request {
		if values[0] == "HEAD" {
			return screen.All{screen.Home{}, screen.Load{}}
		}
		return screen.All{screen.Home{}, screen.Load{Revision: values[0]}}
	},
}
