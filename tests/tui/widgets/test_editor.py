from textual.document._wrapped_document import WrappedDocument

from driving import drive


def test_the_quick_height_is_textuals_own_after_every_edit(box):
    box.write("CLAUDE.md", "Mow between the rows. " * 12 + "\n\nPrune in March.\n")

    async def script(user):
        await user.press("2", "e")
        area = user.shell.pane.editing.area
        for key in ("enter", "ctrl+k", "ctrl+z", "f7", "delete", "ctrl+z"):
            await user.press(key)
            assert area.wrapped_document.height == WrappedDocument.height.fget(area.wrapped_document)

    drive(box, script)
