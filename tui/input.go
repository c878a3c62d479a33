package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
)

// wordKeys move or delete by words in a text field.
var wordKeys = []string{"alt+b", "alt+f", "alt+d", "alt+backspace", "alt+left", "alt+right"}

// keysPressed takes apart what the terminal delivered as one key: "jjj" typed
// quickly, or esc and the next key, which look like one key with alt.
func (a *app) keysPressed(msg tea.KeyMsg) tea.Cmd {
	typing := a.focus == onQuery || a.focus == onPicker
	_, bound := a.keys.actions[keyName(msg)]
	if typing {
		bound = slices.Contains(wordKeys, keyName(msg))
	}
	switch {
	case msg.Alt && !bound:
		msg.Alt = false
		return tea.Batch(a.key(tea.KeyMsg{Type: tea.KeyEsc}), a.keysPressed(msg))
	case msg.Paste && !typing:
		// Pasted text is something to look for, not a string of commands.
		return tea.Batch(a.act(editQuery), a.keysPressed(msg))
	case len(msg.Runes) > 1 && !typing:
		rest := msg
		msg.Runes, rest.Runes, rest.Alt = msg.Runes[:1], msg.Runes[1:], false
		return tea.Batch(a.key(msg), a.keysPressed(rest))
	}
	return a.key(msg)
}

func (a *app) key(msg tea.KeyMsg) tea.Cmd {
	a.flash = flashMsg{}
	act := a.keys.actions[keyName(msg)]
	switch {
	case msg.Type == tea.KeyCtrlC:
		return tea.Quit
	case msg.Type == tea.KeyCtrlZ && act == suspend:
		return tea.Suspend
	case a.focus == onQuery:
		return a.queryKey(msg)
	case a.focus == onPicker:
		return a.pickerKey(msg)
	case a.focus == onActivity:
		return a.activityKey(act)
	case a.focus == onHelp:
		a.helpKey(act)
		return nil
	}
	return a.act(act)
}

// move sends a movement to the pane in focus.
func (a *app) move(act action) {
	lines, ok := act.distance(a.layout.body)
	switch {
	case !ok:
	case a.focus == onDetail:
		a.detail.move(lines)
	default:
		a.trail = nil
		a.list.move(lines)
	}
}

// act does what a key means on the list and in the detail pane.
func (a *app) act(act action) tea.Cmd {
	switch act {
	case quit:
		return tea.Quit
	case suspend:
		return tea.Suspend
	case showHelp:
		a.help = pager{}
		a.overlay(onHelp)
	case reload:
		a.list.settled = true
		return a.load(a.loading.span)
	case editQuery:
		a.focus, a.trail = onQuery, nil
		a.search.edit()
	case stepBack:
		return a.back()
	case toggleInfer:
		a.search.noInfer = !a.search.noInfer
		a.say("Inferred labels and batches are " + map[bool]string{true: "off", false: "on"}[a.search.noInfer])
		return a.runSearch(stayPut)
	case toggleSort:
		a.search.byDate = !a.search.byDate
		a.say(map[bool]string{true: "Newest first", false: "Best match first, when the query has words"}[a.search.byDate])
		return a.runSearch(stayPut)
	case pickSIG, pickArea, pickKind, pickAuthor:
		return a.openPicker(facetPicker(string(act)))
	case pickRange:
		return a.openPicker(rangePicker(a.source))
	case pickSaved:
		return a.openPicker(savedPicker(a.saved))
	case showActivity:
		a.overlay(onActivity)
		return a.activity.draw(a.list.results)
	case groupBatches, foldBatch, wholeBatch:
		a.batchKey(act)
	case leaveLink:
		a.leaveLink()
	case copyNotes:
		return a.copyNotes()
	case read:
		// The first results may still be on their way; the pane fills when they come.
		a.focus, a.list.settled = onDetail, a.list.settled || !a.search.pending
	default:
		return a.actOnSubject(act)
	}
	return nil
}

func (a *app) actOnSubject(act action) tea.Cmd {
	h, row := a.subject()
	if row == model.NoRow {
		return nil
	}
	switch m := &h.Merges[row]; act {
	case nextTab, previousTab, toggleRaw, nextMatch, prevMatch, nextFile, previousFile:
		if !a.layout.split() {
			a.focus = onDetail
		}
		a.say(a.detail.act(act))
	case followLink:
		return a.follow(h, row)
	case openURL, copyURL:
		return a.shareURL(m, act)
	case copyHash:
		return a.copy(m.Hash.String(), "Copied "+m.Hash.String())
	default:
		a.move(act)
	}
	return nil
}

func (a *app) back() tea.Cmd {
	switch {
	case len(a.trail) > 0:
		a.leaveLink()
	case a.focus == onDetail:
		a.focus = onList
	case a.search.field.Value() != "":
		a.search.set("")
		return a.runSearch(stayPut)
	}
	return nil
}

func (a *app) batchKey(act action) {
	if a.focus == onDetail && act == foldBatch {
		a.move(pageDown)
		return
	}
	a.focus, a.trail = onList, nil
	a.say(a.list.batchAction(act))
}

func (a *app) mouse(msg tea.MouseMsg) {
	const wheelLines = 3
	lines := map[tea.MouseButton]int{tea.MouseButtonWheelDown: wheelLines, tea.MouseButtonWheelUp: -wheelLines}[msg.Button]
	y, x := msg.Y-a.layout.bodyTop(), msg.X-a.layout.detailLeft()
	click := msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress && y >= 0 && y < a.layout.body
	switch inDetail := a.layout.detail > 0 && x >= 0; {
	case a.focus == onHelp:
		a.help.move(lines)
	case a.focus == onPicker:
		a.picker.move(lines)
	case a.focus == onActivity:
		a.activity.move(lines / wheelLines)
	case click && inDetail:
		if a.focus = onDetail; y == 0 {
			a.detail.clickTab(x)
		}
	case click:
		a.focus, a.trail = onList, nil
		a.list.click(y)
	case inDetail:
		a.detail.move(lines)
	case lines != 0:
		a.trail = nil
		a.list.move(lines)
	}
}
