// A still scene with Qt Quick's main kinds of node. It quits once it has been drawn.
import QtQuick
import QtQuick.Window

Window {
    id: window
    width: 320
    height: 256
    visible: true
    color: "#203048"

    property int frames: 0
    onFrameSwapped: ++frames < 3 ? window.update() : Qt.quit()

    Repeater {
        model: 6
        Rectangle {
            x: 12 + 48 * index
            y: 16
            width: 56
            height: 56
            radius: 5 * index
            rotation: 11 * index
            opacity: 0.8
            antialiasing: true
            color: Qt.hsva(index / 6, 0.7, 1, 1)
            border { width: 2; color: "white" }
        }
    }

    // A turned clip takes the stencil buffer.
    Rectangle {
        id: card
        x: 24
        y: 104
        width: 120
        height: 100
        rotation: -12
        clip: true
        gradient: Gradient {
            GradientStop { position: 0; color: "gold" }
            GradientStop { position: 1; color: "crimson" }
        }
        Text {
            anchors.centerIn: parent
            text: "Tiles and\nmore tiles"
            font.pixelSize: 30
            style: Text.Outline
            styleColor: "white"
        }
    }

    // The card again, through a texture with mip levels.
    Repeater {
        model: 3
        ShaderEffectSource {
            x: 170 + 40 * index
            y: 100 + 40 * index
            width: 120 / (index + 1)
            height: 100 / (index + 1)
            sourceItem: card
            mipmap: true
            opacity: 0.9
        }
    }
}
