package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/config"
)

// action is something that a key does. Its value is its name in the settings file.
type action string

const (
	moveDown     action = "down"
	moveUp       action = "up"
	halfPageDown action = "half_page_down"
	halfPageUp   action = "half_page_up"
	pageDown     action = "page_down"
	pageUp       action = "page_up"
	moveTop      action = "top"
	moveBottom   action = "bottom"
	editQuery    action = "search"
	stepBack     action = "back"
	pickSIG      action = "sig"
	pickArea     action = "area"
	pickKind     action = "kind"
	pickAuthor   action = "author"
	pickRange    action = "range"
	pickSaved    action = "saved"
	toggleInfer  action = "infer"
	toggleSort   action = "sort"
	showActivity action = "activity"
	groupBatches action = "batches"
	foldBatch    action = "fold"
	wholeBatch   action = "whole_batch"
	read         action = "read"
	nextTab      action = "next_tab"
	previousTab  action = "previous_tab"
	toggleRaw    action = "raw"
	nextMatch    action = "next_match"
	prevMatch    action = "previous_match"
	nextFile     action = "next_file"
	previousFile action = "previous_file"
	followLink   action = "follow"
	leaveLink    action = "return"
	openURL      action = "open"
	copyURL      action = "copy_url"
	copyHash     action = "copy_hash"
	copyNotes    action = "copy_notes"
	reload       action = "reload"
	showHelp     action = "help"
	quit         action = "quit"
	suspend      action = "suspend"
)

type binding struct {
	action action
	// keys are separated by spaces.
	keys, help string
}

type keyGroup struct {
	name     string
	bindings []binding
}

var keyGroups = []keyGroup{
	{"Find", []binding{
		{editQuery, "/", "Edit the query; tab completes"},
		{stepBack, "esc", "Go back; on the list, clear the query"},
		{pickSIG, "s", "Pick SIGs"},
		{pickArea, "a", "Pick areas"},
		{pickKind, "K", "Pick kinds"},
		{pickAuthor, "u", "Pick authors"},
		{pickRange, "r", "Pick a branch or range"},
		{pickSaved, "p", "Pick a saved query"},
		{toggleInfer, "i", "Inferred labels and batches on or off"},
		{toggleSort, "S", "Sort by rank or by date"},
		{showActivity, "t", "Chart the results over time"},
	}},
	{"Move", []binding{
		{moveDown, "j down", "Down"},
		{moveUp, "k up", "Up"},
		{halfPageDown, "ctrl+d", "Half a page down"},
		{halfPageUp, "ctrl+u", "Half a page up"},
		{pageDown, "pgdown", "A page down"},
		{pageUp, "pgup", "A page up"},
		{moveTop, "g home", "To the top"},
		{moveBottom, "G end", "To the bottom"},
	}},
	{"Batches", []binding{
		{groupBatches, "b", "Group by batch"},
		{foldBatch, "space", "Fold or unfold a batch"},
		{wholeBatch, "B", "Show the whole batch, matching or not"},
	}},
	{"Read", []binding{
		{read, "enter", "Read the selected merge"},
		{nextTab, "] tab right", "Next tab"},
		{previousTab, "[ shift+tab left", "Previous tab"},
		{toggleRaw, "m", "Raw message on or off"},
		{nextMatch, "n", "Next match in the text"},
		{prevMatch, "N", "Previous match in the text"},
		{nextFile, "}", "Next file in the diff"},
		{previousFile, "{", "Previous file in the diff"},
		{followLink, "f", "Follow a link to another merge"},
		{leaveLink, "backspace", "Go back along the link"},
	}},
	{"Share", []binding{
		{openURL, "o", "Open the pull request in a browser"},
		{copyURL, "y", "Copy its URL"},
		{copyHash, "Y", "Copy its hash"},
		{copyNotes, "e", "Copy the results as release notes"},
	}},
	{"Program", []binding{
		{reload, "R", "Reload the repository"},
		{showHelp, "?", "Help"},
		{quit, "q", "Quit; ctrl+c always does"},
		{suspend, "ctrl+z", "Suspend"},
	}},
}

// Binding describes what a key does by default, for manuals.
type Binding struct{ Group, Action, Keys, Help string }

// Bindings lists every action.
func Bindings() []Binding {
	var all []Binding
	for _, group := range keyGroups {
		for _, b := range group.bindings {
			all = append(all, Binding{group.name, string(b.action), b.keys, b.help})
		}
	}
	return all
}

type keymap struct {
	actions map[string]action
	keys    map[action][]string
}

// newKeymap replaces the keys of the actions that the user has bound.
func newKeymap(custom []config.Binding) (keymap, error) {
	k := keymap{actions: map[string]action{"ctrl+c": quit}, keys: map[action][]string{}}
	var names []string
	for _, b := range Bindings() {
		names = append(names, b.Action)
		if !slices.ContainsFunc(custom, func(c config.Binding) bool { return c.Action == b.Action }) {
			for _, key := range strings.Fields(b.Keys) {
				k.bind(key, action(b.Action))
			}
		}
	}
	for _, b := range custom {
		if !slices.Contains(names, b.Action) {
			return k, b.At.Errorf("unknown action %q; the actions are %s", b.Action, strings.Join(names, ", "))
		}
		for _, written := range b.Keys {
			key, ok := normalKey(written)
			if !ok {
				return k, b.At.Errorf("unknown key %q; write a character, or a name such as ctrl+n, alt+x, f2, space or pgdown", written)
			}
			if other, taken := k.actions[key]; taken && other != action(b.Action) {
				return k, b.At.Errorf("key %q is bound to both %s and %s; give one of them another key", written, b.Action, other)
			}
			k.bind(key, action(b.Action))
		}
	}
	return k, nil
}

func (k keymap) bind(key string, a action) {
	k.actions[key], k.keys[a] = a, append(k.keys[a], key)
}

// normalKey spells a key as keyName does.
func normalKey(key string) (string, bool) {
	prefix := ""
	if len(key) > 4 && strings.EqualFold(key[:4], "alt+") {
		prefix, key = "alt+", key[4:]
	}
	if key == " " || strings.EqualFold(key, "space") {
		return prefix + "space", true
	}
	if utf8.RuneCountInString(key) == 1 {
		return prefix + key, true
	}
	for t := tea.KeyF20; t <= tea.KeyBackspace; t++ {
		if t != tea.KeyRunes && strings.EqualFold(t.String(), key) {
			return prefix + t.String(), true
		}
	}
	return "", false
}

func keyName(key tea.KeyMsg) string { return strings.Replace(key.String(), " ", "space", 1) }

// first is the key that hints name for an action.
func (k keymap) first(a action) string {
	if len(k.keys[a]) == 0 {
		return "(no key)"
	}
	return k.keys[a][0]
}

// distance is how far a movement goes in a pane of that height; ok is false for other actions.
func (a action) distance(height int) (lines int, ok bool) {
	const far = 1 << 30
	lines, ok = map[action]int{
		moveDown: 1, moveUp: -1, halfPageDown: max(1, height/2), halfPageUp: -max(1, height/2),
		pageDown: max(1, height-1), pageUp: -max(1, height-1), moveBottom: far, moveTop: -far,
	}[a]
	return lines, ok
}

// typingMoves are the keys that still move while letters go into a text field.
var typingMoves = map[string]action{
	"down": moveDown, "ctrl+n": moveDown, "up": moveUp, "ctrl+p": moveUp, "pgdown": pageDown, "pgup": pageUp,
}

func clamp(n, low, high int) int { return max(low, min(n, high)) }
