"""Duplicates rank, and opposites are told apart, as well in other scripts as in English. The texts are invented."""

import pytest

from memtend_engine.matching.alike_files import alike_files
from memtend_engine.matching.opposites import SENSE_TERMS, opposes
from memtend_engine.text.terms import terms

# Three facts in two wordings each, and then two other facts that have much of their grammar.
STORES = {
    "english": [
        "The cider press must be booked by phone a week before the harvest.",
        "Phone a week ahead of harvest to make the booking for the cider press.",
        "Ladders must be stored in the dry barn, because wet rungs rot.",
        "Wet rungs will rot, so store each ladder in a barn that is dry.",
        "The frost fans must be started when the temperature falls near zero.",
        "If temperatures fall to near zero, start a frost fan.",
        "The hives must be moved by truck, because the bees are heavy sleepers.",
        "The bins must be marked in chalk, because the labels are lost.",
    ],
    "korean": [
        "사과 압착기는 수확 일주일 전에 전화로 예약해야 합니다.",
        "수확을 일주일 앞두고 전화를 걸어 사과 압착기의 예약을 한다.",
        "젖은 발판은 썩기 때문에 사다리는 마른 헛간에 보관해야 합니다.",
        "발판이 젖으면 썩으니 사다리를 마른 헛간에서 보관한다.",
        "기온이 영도 가까이 떨어지면 서리 팬을 가동해야 합니다.",
        "서리 팬은 기온이 영도에 가깝게 떨어질 때 가동한다.",
        "벌이 예민하기 때문에 벌통은 트럭으로 운반해야 합니다.",
        "라벨이 분실되기 때문에 상자는 분필으로 표시해야 합니다.",
    ],
    "japanese": [
        "圧搾機は収穫の一週間前に電話で予約しなければなりません。",
        "収穫の一週間前になったら、電話をかけて圧搾機の予約をする。",
        "濡れた踏み板は腐るので、梯子は乾いた納屋に保管しなければなりません。",
        "踏み板が濡れると腐るため、梯子を乾いた納屋で保管する。",
        "気温が零度近くに下がったら、防霜ファンを起動しなければなりません。",
        "防霜ファンの起動は、気温が零度の近くまで下がるときに行う。",
        "蜂は敏感なので、巣箱はトラックで運搬しなければなりません。",
        "札は紛失しがちなので、木箱はチョークで表示しなければなりません。",
    ],
    "chinese": [
        "我们必须在收获前一周打电话预订苹果压榨机。",
        "苹果的压榨机要提前预订，收获前一周打电话。",
        "因为潮湿的横档会腐烂，我们必须把梯子存放在干燥的谷仓里。",
        "梯子存放于干燥谷仓，横档潮湿就腐烂。",
        "气温降到接近零度的时候，我们必须启动防霜风扇。",
        "防霜风扇在气温接近零度时启动。",
        "因为蜜蜂很敏感，我们必须把蜂箱用卡车运走。",
        "因为标签很容易丢，我们必须把木箱用粉笔标记。",
    ],
    "russian": [
        "Пресс для сидра нужно бронировать по телефону за неделю до сбора.",
        "Неделя до сбора: бронируйте пресса под сидр, позвонив на телефон.",
        "Лестницы нужно хранить в сухом сарае, потому что мокрые ступени гниют.",
        "Мокрая ступень гниёт, поэтому храните лестницу там, где сухой сарай.",
        "Вентиляторы от мороза нужно включать, когда температура падает до нуля.",
        "Если температура падала к нулю, включите вентилятор на мороз.",
        "Ульи нужно возить в кузове, потому что это для пчёл лучше.",
        "Ящики нужно метить в поле, потому что это для учёта лучше.",
    ],
    "portuguese": [
        "A prensa de maçãs deve ser reservada por telefone uma semana antes da colheita.",
        "Telefone na semana anterior à colheita e reserve as prensas de maçã.",
        "As escadas devem ser guardadas no galpão seco, porque os degraus úmidos apodrecem.",
        "Degrau umido apodrece: guarde a escada em galpao seco.",
        "Os ventiladores devem ser ligados quando a temperatura está próxima de zero.",
        "Com temperaturas proximas do zero, ligar o ventilador.",
        "As colmeias devem ser levadas no caminhão, porque as abelhas são mais sensíveis.",
        "As caixas devem ser marcadas no campo, porque as etiquetas são mais frágeis.",
    ],
}


@pytest.mark.parametrize("language", STORES)
def test_rewordings_stand_clear_of_texts_that_share_only_grammar(box, language):
    names = "ash birch cedar elm fir hazel larch oak".split()
    for name, text in zip(names, STORES[language], strict=True):
        box.memory(name, text, text)
    found = {frozenset((pair.a.stem, pair.b.stem)): pair.score for pair in alike_files(box.snapshot())}
    true = [found.pop(frozenset(names[n : n + 2]), 0) for n in (0, 2, 4)]
    assert min(true) >= 68 and max(found.values(), default=0) < 45


@pytest.mark.parametrize(
    ("order", "denial"),
    [
        ("병합 전에 커밋을 압축한다", "병합 전에 커밋을 압축하지 않는다"),
        ("병합 전에 커밋을 압축하세요", "병합 전에 커밋을 압축하지 마세요"),
        ("マージの前にコミットを圧縮する", "マージの前にコミットを圧縮しない"),
        ("マージの前にコミットを圧縮しなければならない", "マージの前にコミットを圧縮してはいけない"),
        ("合并之前必须压缩提交", "合并之前不要压缩提交"),
        ("Sempre faça a revisão das migrações", "Nunca faça a revisão das migrações"),
    ],
)
def test_an_order_and_its_denial(order, denial):
    assert opposes(order, denial) and opposes(denial, order)
    assert not opposes(order, order) and not opposes(denial, denial)


def test_negations_in_other_scripts_are_known_by_their_stems():
    assert set(terms("не никогда não ない 않는다 금지 不要 禁止 不得")) <= SENSE_TERMS


@pytest.mark.parametrize("heading", ["Правила", "Заметки", "Общее", "Règles", "注意事项", "ルール", "규칙"])
def test_a_generic_heading_scopes_nothing(box, heading):
    box.write(
        "CLAUDE.md", f"## Pruning\n- Always seal the cut branches.\n\n## {heading}\n- Never seal the cut branches.\n"
    )
    assert box.findings("conflict")
