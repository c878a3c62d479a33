package screen

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model/config"
)

// Keymap holds each action's keys, once the user's settings are laid over the defaults.
type Keymap struct {
	// Actions are in the order of the help.
	Actions []Action
	// Commands are the actions of the user's commands, in the order of the settings.
	Commands []Action
	keys     map[string][]string
}

// original holds the default keys of the first release. Binding one of these to
// another action is reported as a clash. Any later default gives way instead, so
// that an upgrade never spoils a settings file. Never add to it.
var original = map[string]string{
	"search": "/", "back": "esc", "sig": "s", "area": "a", "kind": "K", "author": "u", "range": "r", "saved": "p",
	"infer": "i", "sort": "S", "activity": "t", "down": "j down", "up": "k up", "half_page_down": "ctrl+d",
	"half_page_up": "ctrl+u", "page_down": "pgdown", "page_up": "pgup", "top": "g home", "bottom": "G end",
	"batches": "b", "fold": "space", "whole_batch": "B", "read": "enter", "next_tab": "] tab right",
	"previous_tab": "[ shift+tab left", "raw": "m", "next_match": "n", "previous_match": "N", "next_file": "}",
	"previous_file": "{", "follow": "f", "return": "backspace", "open": "o", "copy_url": "y", "copy_hash": "Y",
	"copy_notes": "e", "reload": "R", "help": "?", "quit": "q", "suspend": "ctrl+z",
}

// NewKeymap replaces the keys of the actions that the user has bound.
func NewKeymap(actions []Action, custom []config.Binding, commands []config.Command) (Keymap, error) {
	k := Keymap{Actions: actions, keys: map[string][]string{}}
	owners := map[string]string{"ctrl+c": Quit.Name}
	var names []string
	var defaults []Action
	for _, a := range actions {
		names = append(names, a.Name)
		if !slices.ContainsFunc(custom, func(c config.Binding) bool { return c.Action == a.Name }) {
			defaults = append(defaults, a)
			for key := range strings.FieldsSeq(original[a.Name]) {
				owners[key] = a.Name
			}
		}
	}
	for _, b := range custom {
		if !slices.Contains(names, b.Action) {
			return k, b.At.Errorf("unknown action %q; the actions are %s", b.Action, strings.Join(names, ", "))
		}
	}
	for _, c := range commands {
		action := Group("Your commands").Action(fmt.Sprintf("the command %q on line %d", c.Name, c.At.Line), "", c.Name)
		k.Actions, k.Commands = append(k.Actions, action), append(k.Commands, action)
		custom = append(slices.Clip(custom), config.Binding{Action: action.Name, Keys: []string{c.Key}, At: c.At})
	}
	taken := map[string]bool{}
	for _, b := range custom {
		for _, written := range b.Keys {
			key, ok := normalKey(written)
			if !ok {
				return k, b.At.Errorf("unknown key %q; write a character, or a name such as ctrl+n, alt+x, f2, space or pgdown", written)
			}
			if other, owned := owners[key]; owned && other != b.Action {
				return k, b.At.Errorf("key %q is bound to both %s and %s; give one of them another key", written, b.Action, other)
			}
			owners[key], taken[key], k.keys[b.Action] = b.Action, true, append(k.keys[b.Action], key)
		}
	}
	for _, a := range defaults {
		k.keys[a.Name] = slices.DeleteFunc(strings.Fields(a.Keys), func(key string) bool { return taken[key] })
	}
	return k, nil
}

// normalKey spells a key as KeyName does.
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

// KeyName spells a key as an Action does. Text has no name, lest the letters "up" be that key.
func KeyName(key tea.KeyMsg) string {
	if len(key.Runes) > 1 || key.Paste {
		return ""
	}
	return strings.Replace(key.String(), " ", "space", 1)
}

// Of returns an action's keys.
func (k Keymap) Of(a Action) []string {
	if a.Name == "" {
		return strings.Fields(a.Keys)
	}
	return k.keys[a.Name]
}

// First is the key by which a message names an action.
func (k Keymap) First(a Action) string {
	if keys := k.Of(a); len(keys) > 0 {
		return keys[0]
	}
	return "(no key)"
}

// Find returns the first of the records that a key triggers.
func (k Keymap) Find(records []Key, pressed tea.KeyMsg) (Key, bool) {
	name := KeyName(pressed)
	for _, record := range records {
		if slices.Contains(k.Of(record.Action), name) {
			return record, true
		}
	}
	return Key{}, false
}

var glyphs = strings.NewReplacer("down", "↓", "up", "↑", "right", "→", "left", "←", "pgdown", "pgdown", "pgup", "pgup", "shift+", "⇧")

// Glyphs shortens the names of keys for the screen.
func Glyphs(keys string) string { return glyphs.Replace(keys) }
